package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"takeover/internal/workspace"
)

func (a *app) markCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mark read|unread ID",
		Short: "Close a handover's work, or offer it again",
		Long: "Mark a handover read to close its thread, or unread to give it to the next\n" +
			"conversation again.",
		Args: needs("read or unread, and an ID", idsHint, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []cobra.Completion{"read", "unread"}, cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeOneID(cmd, args[1:], typed)
		},
		RunE: a.reading(func(w *workspace.Workspace, args []string) error {
			if args[0] != "read" && args[0] != "unread" {
				return fmt.Errorf("%q is neither read nor unread; use `takeover mark read ID`", args[0])
			}
			item, in, err := a.find(w, args[1])
			if err != nil {
				return err
			}
			if err := in.Mark(item, args[0] == "read"); err != nil {
				return err
			}
			a.printf("Marked %s as %s\n", item.ID, args[0])
			return nil
		}),
	}
}
