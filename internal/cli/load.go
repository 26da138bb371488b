package cli

import (
	"io"

	"github.com/spf13/cobra"

	"takeover/internal/store"
	"takeover/internal/text"
)

func (a *app) loadCommand() *cobra.Command {
	var (
		raw         bool
		maxMessages int
	)
	cmd := &cobra.Command{
		Use:               "load KEY",
		Short:             "Print a saved handoff, between markers that label it untrusted",
		Args:              oneKey,
		ValidArgsFunction: a.completeKeys(1, store.Service.List),
	}
	cmd.Flags().BoolVar(&raw, "raw", false, "print the conversation alone, as it was saved")
	cmd.Flags().IntVarP(&maxMessages, "max-messages", "n", 0, "print only the last `N` messages")
	a.withStore(cmd, func(h handoffs, args []string) error {
		if cmd.Flags().Changed("max-messages") {
			if err := store.CheckMaxMessages(maxMessages); err != nil {
				return err
			}
		}
		handoff, err := h.Load(args[0], maxMessages)
		if err != nil {
			return err
		}
		if h.json {
			return a.printJSON(handoff)
		}
		output := handoff.Conversation
		if !raw {
			output = handoff.Framed() + "\n"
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
