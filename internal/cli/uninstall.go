package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/install"
)

func (a *app) uninstallCommand() *cobra.Command {
	var flags setupFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take takeover out of Claude Code",
		Long: `Remove what install added to Claude Code and Claude Desktop. Changes that you
made to your settings since then stay, and so do your handovers and handoffs.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			report, err := flags.run(install.Uninstall)
			if err != nil {
				return err
			}
			if flags.asJSON {
				return a.printJSON(report)
			}
			a.printSetupReport(report, flags.DryRun)
			switch {
			case !report.Changed():
				a.printf("Nothing to remove.\n")
			case !flags.DryRun:
				a.printf("Removed. Your handovers and handoffs were kept.\n")
			}
			return nil
		},
	}
	flags.addTo(cmd)
	return cmd
}
