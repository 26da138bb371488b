package cli

import "github.com/spf13/cobra"

func (a *app) handoverCommands() []*cobra.Command {
	return []*cobra.Command{}
}
