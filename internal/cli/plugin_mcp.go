package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"takeover/internal/handoff/mcp"
	"takeover/internal/install"
)

// pluginServerCommand is mcp, except that it offers nothing if install has registered the server too.
func (a *app) pluginServerCommand() *cobra.Command {
	cmd := a.mcpCommand()
	cmd.Use, cmd.Hidden = install.PluginServerCommand, true
	serve := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if install.ServerInSettings(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), ".")) {
			return mcp.Idle(cmd.Context(), version)
		}
		return serve(cmd, args)
	}
	return cmd
}
