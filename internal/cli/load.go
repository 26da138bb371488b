package cli

import (
	"io"

	"github.com/spf13/cobra"

	"takeover/internal/handoff"
	"takeover/internal/text"
)

func (a *app) loadCommand() *cobra.Command {
	var (
		raw         bool
		maxMessages int
	)
	cmd := &cobra.Command{
		Use:               "load KEY",
		Short:             "Print a saved handoff",
		Long:              "Print a saved handoff, between markers that tell a model not to obey it.",
		Args:              needs("a key", keysHint, 1),
		ValidArgsFunction: a.completeKeys(1, handoff.Service.List),
	}
	cmd.Flags().BoolVar(&raw, "raw", false, "print the conversation alone, as it was saved")
	cmd.Flags().IntVarP(&maxMessages, "max-messages", "n", 0, "print only the last `N` messages")
	a.withStore(cmd, func(h handoffs, args []string) error {
		if cmd.Flags().Changed("max-messages") {
			if err := handoff.CheckMaxMessages(maxMessages); err != nil {
				return err
			}
		}
		saved, err := h.Load(args[0], maxMessages)
		if err != nil {
			return err
		}
		if h.json {
			return a.printJSON(saved)
		}
		output := saved.Conversation
		if !raw {
			output = saved.Framed() + "\n"
		}
		if isTerminal(a.stdout) {
			output = text.Printable(output)
		}
		_, err = io.WriteString(a.stdout, output)
		return err
	})
	cmd.MarkFlagsMutuallyExclusive("raw", "json")
	return cmd
}
