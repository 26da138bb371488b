package cli

import "github.com/spf13/cobra"

func (a *app) supervisionCommands() []*cobra.Command {
	return []*cobra.Command{a.runCommand(), a.restartCommand(), a.statusCommand(), a.eventsCommand(), a.leaderCommand()}
}
