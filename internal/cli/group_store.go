package cli

import "github.com/spf13/cobra"

func (a *app) storeCommands() []*cobra.Command {
	return []*cobra.Command{}
}
