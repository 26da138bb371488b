package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/project"
)

func (a *app) forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "forget ID",
		Short:             "Erase a handover from the file, the archive and the state folder",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeEntryID,
		RunE: inProject(func(p *project.Project, args []string) error {
			item, _, err := p.FindAnywhere(args[0])
			if err != nil {
				return err
			}
			if err := p.Forget(item); err != nil {
				return err
			}
			a.printf("Erased %s\n", item.ID)
			if item.State() == "running" {
				a.note("its session is still open, and will not be captured again; /clear starts one that is")
			}
			return nil
		}),
	}
}
