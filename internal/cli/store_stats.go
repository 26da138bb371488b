package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/handoff"
)

func (a *app) storeStatsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "stats", Short: "Show how much the store holds", Args: noArgs}
	return a.withStore(cmd, func(h handoffs, _ []string) error {
		stats, err := h.Stats()
		if err != nil {
			return err
		}
		if h.json {
			return a.printJSON(stats)
		}
		if stats.Limits.MaxHandoffs > 0 {
			a.printf("Handoffs  %d of %d\n", stats.Current.Handoffs, stats.Limits.MaxHandoffs)
		} else {
			a.printf("Handoffs  %d\n", stats.Current.Handoffs)
		}
		a.printf("Comments  %d\n", stats.Current.TotalComments)
		a.printf("Size      %s (up to %s a conversation)\n", handoff.FormatBytes(stats.Current.TotalBytes), handoff.FormatBytes(stats.Limits.MaxConversationBytes))
		for _, path := range stats.Damaged {
			a.printf("Damaged   %s\n", cell(path))
		}
		return nil
	})
}
