package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/events"
	"takeover/internal/text"
)

func (a *app) eventsCommand() *cobra.Command {
	var follow, asJSON bool
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Print what the agents' hooks have reported",
		Long: `Print the event log, oldest first: time, session, folder, event and detail.
The log holds no prompt, reply or tool input.`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			count, encoder := 0, json.NewEncoder(a.stdout)
			damaged, err := events.Read(cmd.Context(), follow, func(e events.Event) {
				if count++; asJSON {
					_ = encoder.Encode(e)
				} else {
					a.printEvent(e)
				}
			})
			if damaged > 0 {
				a.note("skipped %s", text.Count(damaged, "damaged line", "damaged lines"))
			}
			if count == 0 && err == nil {
				a.note("no events yet; if an agent has run, see takeover doctor")
			}
			return err
		},
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing events as they happen")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object per line")
	return cmd
}

func (a *app) printEvent(e events.Event) {
	what := strings.TrimSpace(cell(e.Name) + "  " + cell(e.Detail()))
	if e.Error != "" {
		what = paint(what, color.FgRed)
	}
	a.printf("%s  %-8.8s  %s  %s\n", paint(e.Time().Format(time.DateTime), color.Faint), cell(e.SessionID), cell(filepath.Base(e.Cwd)), what)
}
