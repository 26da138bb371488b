package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"takeover/internal/project"
)

func (a *app) markCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mark read|unread ID",
		Short: "Set whether the next conversation gets a handover",
		Args:  cobra.ExactArgs(2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []cobra.Completion{"read", "unread"}, cobra.ShellCompDirectiveNoFileComp
			}
			return completeEntryID(cmd, args, typed)
		},
		RunE: inProject(func(p *project.Project, args []string) error {
			if args[0] != "read" && args[0] != "unread" {
				return fmt.Errorf("%q is neither read nor unread; use `takeover mark read ID`", args[0])
			}
			item, err := p.Find(args[1])
			if err != nil {
				return err
			}
			if err := p.Mark(item, args[0] == "read", a.now()); err != nil {
				return err
			}
			a.printf("Marked %s as %s\n", item.ID, args[0])
			return nil
		}),
	}
}
