package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// needs takes exactly n arguments, and says in words what is missing and where to find it.
func needs(what, hint string, n int) cobra.PositionalArgs {
	return cobra.MatchAll(atLeast(what, hint, n), atMost(what, n))
}

func atLeast(what, hint string, n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < n {
			return fmt.Errorf("%s needs %s; %s", commandName(cmd), what, hint)
		}
		return nil
	}
}

func atMost(what string, n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > n {
			return fmt.Errorf("%s takes only %s, so %q is one too many", commandName(cmd), what, args[n])
		}
		return nil
	}
}

func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument such as %q; see `%s --help`", commandName(cmd), args[0], cmd.CommandPath())
	}
	return nil
}

// completeFile is for what takes a path: the rest offer no files.
func completeFile(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func explainFlagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

func commandName(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
}
