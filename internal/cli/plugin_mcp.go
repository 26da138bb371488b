package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/agent/claude"
	"takeover/internal/handoff/mcp"
)

// pluginServerCommand is mcp, except that it offers nothing if install has registered the server too.
func (a *app) pluginServerCommand() *cobra.Command {
	cmd := a.mcpCommand()
	cmd.Use, cmd.Hidden = claude.PluginServerCommand, true
	serve := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if claude.ServerInSettings() {
			return mcp.Idle(cmd.Context(), version)
		}
		return serve(cmd, args)
	}
	return cmd
}
