package cli

import (
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/workspace"
)

// home opens the state folder. A mistake in the settings is told, and stops nothing.
func (a *app) home() *workspace.Home {
	home, err := workspace.OpenHome(os.Getenv, a.now())
	if err != nil {
		a.note("%v", err)
	}
	return home
}

// quietHome is for a page's requests and the shell's completions, which would repeat a mistake in the settings without end.
func (a *app) quietHome() *workspace.Home {
	home, _ := workspace.OpenHome(os.Getenv, a.now())
	return home
}

// inProject runs a command in the project of the current folder.
func (a *app) inProject(run func(w *workspace.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		w, err := a.home().Open(".")
		if err != nil {
			return err
		}
		return run(w, args)
	}
}

// reading is inProject for commands that show entries, which includes those of sessions that have just died.
func (a *app) reading(run func(w *workspace.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return a.inProject(func(w *workspace.Workspace, args []string) error {
		if err := a.catchUp(w); err != nil {
			return err
		}
		return run(w, args)
	})
}

// catchUp fails only if takeover is off here.
func (a *app) catchUp(w *workspace.Workspace) error {
	if err := w.CheckOn(); err != nil {
		return err
	}
	if err := w.CatchUp(); err != nil {
		a.note("%v", err)
	}
	return nil
}

func (a *app) style() brief.Style { return brief.Style{Colour: !color.NoColor, Width: a.width()} }

// entryJSON is an entry as --json prints it.
type entryJSON struct {
	workspace.Row
	Body string `json:"body,omitempty"`
}

func withBody(item workspace.Item) entryJSON {
	entry := entryJSON{item.Row(), item.Body}
	if item.Automatic && item.More != "" {
		entry.Body += "\n\n" + item.More
	}
	return entry
}

const idsHint = "`takeover list` shows the IDs"

// completeOneID is for commands whose only argument is an ID.
func (a *app) completeOneID(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeEntryID(cmd, args, typed)
}

// completeEntryID offers what list shows, and archived entries too once part of an ID is typed.
func (a *app) completeEntryID(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if w, err := a.quietHome().Open("."); err == nil && w.CheckOn() == nil {
		listing, _ := w.Entries(typed != "")
		for _, row := range listing.Rows {
			if strings.HasPrefix(row.ID, typed) {
				ids = append(ids, cobra.CompletionWithDesc(row.ID, cell(row.Title)))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
