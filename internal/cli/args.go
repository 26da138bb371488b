package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// needs takes exactly n arguments, and says in words what is missing and where to find it.
func needs(what, hint string, n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		name := strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
		switch {
		case len(args) < n:
			return fmt.Errorf("%s needs %s; %s", name, what, hint)
		case len(args) > n:
			return fmt.Errorf("%s takes only %s, not %q", name, what, args[n])
		}
		return nil
	}
}
