package cli

import (
	"fmt"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/handover"
	"takeover/internal/project"
	"takeover/internal/text"
)

func (a *app) listCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List this project's handovers, newest first",
		Args:  cobra.NoArgs,
		RunE: a.reading(func(p *project.Project, _ []string) error {
			listing, err := p.List(all)
			if err != nil {
				return err
			}
			a.noteAll(listing.Problems)
			if asJSON {
				return a.printEntriesJSON(listing.Items, false)
			}
			if len(listing.Items) == 0 {
				a.note(noEntries)
			}
			var out strings.Builder
			width := a.width()
			for _, item := range listing.Items {
				out.WriteString(clipRow(a.listRow(item), width) + "\n")
			}
			a.printf("%s", out.String())
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include archived entries, and automatic ones beyond the last 50")
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) listRow(item project.Item) string {
	kind, state := "written", fmt.Sprintf("%-8s", item.State())
	if item.Automatic {
		kind = "auto"
	}
	if item.State() == "unread" {
		state = paint(state, color.Bold, color.FgYellow)
	}
	title := item.Title()
	if critical := handover.CountCritical(item.Body); critical > 0 {
		title = paint(fmt.Sprintf("%s%d ", handover.Critical, critical), color.FgRed) + title
	}
	return fmt.Sprintf("%s  %-7s  %s  %-14s  %s", paint(item.ID, color.FgCyan), kind, state, text.Age(item.Created, a.now()), title)
}
