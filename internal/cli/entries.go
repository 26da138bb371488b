package cli

import (
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/project"
)

// inProject runs a command in the project of the current folder.
func inProject(run func(p *project.Project, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		p, err := project.Open(".")
		if err != nil {
			return err
		}
		return run(p, args)
	}
}

// reading is inProject for commands that show entries, which includes those of sessions that have just died.
func (a *app) reading(run func(p *project.Project, args []string) error) func(*cobra.Command, []string) error {
	return inProject(func(p *project.Project, args []string) error {
		if err := p.CatchUp(a.now()); err != nil {
			a.note("%v", err)
		}
		return run(p, args)
	})
}

func (a *app) style() brief.Style { return brief.Style{Colour: !color.NoColor, Width: a.width()} }

// entryJSON is an entry as --json prints it.
type entryJSON struct {
	ID        string       `json:"id"`
	Kind      project.Kind `json:"kind"`
	Title     string       `json:"title"`
	Created   time.Time    `json:"created,omitzero"`
	Read      bool         `json:"read"`
	SessionID string       `json:"session_id,omitempty"`
	Branch    string       `json:"branch,omitempty"`
	Commit    string       `json:"commit,omitempty"`
	Critical  int          `json:"critical"`
	Redacted  int          `json:"redacted,omitempty"`
	Body      string       `json:"body,omitempty"`
}

func entryAsJSON(item project.Item, withBody bool) entryJSON {
	entry := entryJSON{
		ID: item.ID, Kind: item.Kind, Title: item.Title(), Created: item.Created.UTC(), Read: item.Read,
		SessionID: item.SessionID, Branch: item.Branch, Commit: item.Commit,
		Critical: handover.CountCritical(item.Body), Redacted: item.Secrets,
	}
	if withBody {
		entry.Body = item.Body
	}
	return entry
}

func (a *app) printEntriesJSON(items []project.Item, withBody bool) error {
	entries := make([]entryJSON, len(items))
	for i, item := range items {
		entries[i] = entryAsJSON(item, withBody)
	}
	return a.printJSON(entries)
}

func completeEntryID(_ *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if p, err := project.Open("."); err == nil {
		listing, _ := p.List(false)
		for _, item := range listing.Items {
			ids = append(ids, cobra.CompletionWithDesc(item.ID, item.Title()))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
