package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/workspace"
)

func (a *app) offCommand() *cobra.Command {
	var erase bool
	cmd := &cobra.Command{
		Use:   "off",
		Short: "Keep, deliver and search nothing for this repository",
		Long: "Keep, deliver and search nothing for this repository and its worktrees. What is\n" +
			"said while takeover is off is never read, even after \"takeover on\".",
		Args: noArgs,
		RunE: a.inProject(func(w *workspace.Workspace, _ []string) error {
			if err := w.TurnOff(erase); err != nil {
				return err
			}
			if a.printf("takeover is off for %s.\n", cell(w.Name())); erase {
				a.say("Its records, notes, index and archive are erased. HANDOVER.md is yours, and stays.")
			} else {
				a.printf("What was kept so far stays; `takeover off --erase` erases it.\n")
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&erase, "erase", false, "also erase all that is kept of it")
	return cmd
}

func (a *app) onCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "on",
		Short: "Undo \"takeover off\" for this repository",
		Args:  noArgs,
		RunE: a.inProject(func(w *workspace.Workspace, _ []string) error {
			if err := w.TurnOn(); err != nil {
				return err
			}
			a.printf("takeover is on for %s.\n", cell(w.Name()))
			return nil
		}),
	}
}
