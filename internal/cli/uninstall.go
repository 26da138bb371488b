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
			return a.runSetup(flags, install.Uninstall, "Nothing to remove.", func(install.Report) string {
				return "Removed. Your handovers and handoffs were kept."
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.Everywhere, "all", false, "also from every project that has its own install")
	cmd.MarkFlagsMutuallyExclusive("all", "project")
	return cmd
}
