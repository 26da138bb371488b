package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/search"
	"takeover/internal/workspace"
)

const noEntries = "no handovers here yet; type /handover in Claude Code, or use `takeover write`"

type showFlags struct{ all, raw, thread, asJSON bool }

func (a *app) showCommand() *cobra.Command {
	var flags showFlags
	cmd := &cobra.Command{
		Use:   "show [ID|REF]",
		Short: "Print a handover, a conversation, a passage or notes",
		Long: "Print the unread handovers, else the newest. With an ID, print that handover or\n" +
			"the brief of that conversation. With a reference from search, print that\n" +
			"passage and what surrounds it. Nothing is marked read.",
		Example: "  takeover show 3fa9c1d2:41    # a passage\n  takeover show 3fa9c1d2:1-    # a whole conversation\n" +
			"  takeover show 3fa9c1d2 --raw > note.md",
		Args:              atMost("one ID or reference", 1),
		ValidArgsFunction: a.completeOneID,
		RunE: a.inProject(func(w *workspace.Workspace, args []string) (err error) {
			if w, err = w.Confined(); err != nil {
				return err
			}
			if err := a.catchUp(w); err != nil {
				return err
			}
			return a.show(w, strings.Join(args, ""), len(args) > 0, flags)
		}),
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "print every handover, archived ones too")
	cmd.Flags().BoolVar(&flags.raw, "raw", false, "print one handover as a file for \"takeover write\"")
	cmd.Flags().BoolVar(&flags.thread, "thread", false, "print the notes of this thread, or of the ID's")
	addJSON(cmd, &flags.asJSON)
	cmd.MarkFlagsMutuallyExclusive("all", "raw", "thread")
	cmd.MarkFlagsMutuallyExclusive("raw", "json")
	return cmd
}

func (a *app) show(w *workspace.Workspace, id string, named bool, flags showFlags) error {
	var items []workspace.Item
	var problems []string
	var err error
	switch {
	case named && flags.all:
		return errors.New("give an ID or --all, not both")
	case flags.thread:
		return a.showThread(w, id, flags.asJSON)
	case named && strings.Contains(id, ":"):
		return a.showPassage(w, id)
	case named:
		var item workspace.Item
		if item, w, err = a.find(w, id); err == nil && item.Automatic && item.SessionID == id && !flags.raw && !flags.asJSON {
			return a.showPassage(w, item.ID+":1-")
		}
		if items = []workspace.Item{item}; item.Problem != "" {
			problems = []string{item.Problem}
		}
	case flags.all:
		items, problems, err = w.Everything()
	default:
		_, self, _ := w.Caller()
		items, problems, err = w.Waiting(self)
	}
	if err != nil {
		return err
	}
	a.noteAll(problems)
	return a.printItems(w, items, flags)
}

func (a *app) printItems(w *workspace.Workspace, items []workspace.Item, flags showFlags) error {
	if flags.asJSON {
		entries := []entryJSON{}
		for _, item := range items {
			entries = append(entries, withBody(item))
		}
		return a.printJSON(entries)
	}
	if len(items) == 0 {
		if others := handover.OtherFiles(w.Root); len(others) > 0 {
			a.note("%s", workspace.OtherFileHint(others[0]))
		} else {
			a.note(noEntries)
		}
		return nil
	}
	if flags.raw {
		a.printf("%s", items[0].Raw())
		return nil
	}
	if !flags.all {
		w.Describe(items)
	}
	for _, item := range items {
		report := item.Report(a.now(), a.style(), string(item.State))
		if item.Automatic && !flags.all {
			report += fmt.Sprintf("`takeover show %s:1-` prints the conversation itself.\n", item.ID)
		}
		a.printForReader(w, report)
	}
	return nil
}

// find looks in other projects only for a person: an agent needs no permission to run show.
func (a *app) find(w *workspace.Workspace, id string) (item workspace.Item, in *workspace.Workspace, err error) {
	if _, _, byAgent := w.Caller(); byAgent {
		item, err = w.Find(id)
		return item, w, a.explainMissing(err, id)
	}
	item, in, err = w.FindAnywhere(id)
	return item, in, a.explainMissing(err, id)
}

// explainMissing points to load if what was not found is the key of a handoff.
func (a *app) explainMissing(err error, id string) error {
	if errors.Is(err, workspace.ErrNoEntry) && isStoredHandoff(id) {
		return fmt.Errorf("%q is a stored handoff, not a handover; `takeover load %[1]s` prints it", id)
	}
	return err
}

func (a *app) showPassage(w *workspace.Workspace, reference string) error {
	ref, err := search.ParseRef(reference)
	if err != nil {
		return err
	}
	item, w, err := a.find(w, ref.ID)
	if err != nil {
		return err
	}
	style := a.searchStyle()
	if _, _, byAgent := w.Caller(); ref.Last == search.ToEnd && !byAgent {
		style.Budget = -1
	}
	passage, err := w.Passage(item, ref, style)
	if err == nil {
		a.printForReader(w, passage)
	}
	return err
}

func (a *app) showThread(w *workspace.Workspace, id string, asJSON bool) error {
	id, _, _ = strings.Cut(id, ":")
	if _, in, err := a.find(w, id); id != "" && err == nil {
		w = in
	}
	done := a.showProgress("reading earlier conversations")
	_ = w.ImportAll() // in a sandbox, what is already known is shown
	done()
	page, err := w.Thread(id)
	if err != nil {
		return err
	}
	if asJSON {
		return a.printJSON(page)
	}
	a.printForReader(w, brief.Render(page.Markdown(a.now()), a.style()))
	return nil
}

// printForReader frames text as a record if its reader is a model, as through an agent's shell.
func (a *app) printForReader(w *workspace.Workspace, text string) {
	if _, _, byAgent := w.Caller(); byAgent && !isTerminal(a.stdout) {
		text = brief.Frame(text) + "\n"
	}
	a.printf("%s", text)
}
