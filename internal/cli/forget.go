package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/workspace"
)

func (a *app) forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "forget ID|REF",
		Short: "Erase a handover, a conversation, a passage or a note",
		Long: "Erase a handover or a conversation of this repository, with all that is kept of\n" +
			"that conversation. A reference from search erases one passage, and one from\n" +
			"\"show --thread\" removes one item from the notes.",
		Args:              needs("an ID or a reference", idsHint, 1),
		ValidArgsFunction: a.completeOneID,
		RunE: a.inProject(func(w *workspace.Workspace, args []string) error {
			_ = a.catchUp(w) // forgetting works while takeover is off
			if strings.Contains(args[0], ":") {
				return a.forgetRef(w, args[0])
			}
			item, err := w.Find(args[0])
			if err != nil {
				return a.explainMissing(err, args[0])
			}
			done, err := w.Forget(item)
			if err != nil {
				return err
			}
			if a.printf("Erased %s", item.ID); done.Conversation != "" && done.Conversation != item.ID {
				a.printf(", and its conversation %s", done.Conversation)
			}
			a.printf("\n")
			if len(done.Staying) > 0 {
				a.note("that conversation also wrote %s, which stays; `takeover forget ID` erases it", strings.Join(done.Staying, " and "))
			}
			if done.Committed {
				a.note("git tracks HANDOVER.md, so a committed copy stays in its history")
			}
			if done.Running {
				a.note("its session is still open, and will not be captured again; /clear starts one that is")
			}
			return nil
		}),
	}
}

func (a *app) forgetRef(w *workspace.Workspace, ref string) error {
	erased, err := w.ForgetRef(ref)
	switch {
	case err != nil:
	case erased:
		a.printf("Erased %s\n", cell(ref))
	default:
		a.printf("Removed %s from the notes\n", cell(ref))
	}
	return err
}
