package cli

import "github.com/spf13/cobra"

func (a *app) setupCommands() []*cobra.Command {
	return []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.pluginServerCommand()}
}
