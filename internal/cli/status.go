package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/text"
	"takeover/internal/workspace"
)

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what each session is doing",
		Long: "Show what each session is doing: the open ones, then those that stopped\n" +
			"in the last day. CONTEXT is how near a session is to compaction.",
		Args: noArgs,
		RunE: func(*cobra.Command, []string) error {
			statuses, err := a.home().Statuses()
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(append([]workspace.Status{}, statuses...))
			case len(statuses) == 0:
				a.note("no sessions in the last day; `takeover doctor` checks the hooks")
				return nil
			}
			rows := [][]string{{"SESSION", "AGENT", "PROJECT", "BRANCH", "STATE", "SINCE", "CONTEXT"}}
			for _, status := range statuses {
				rows = append(rows, a.statusRow(status))
			}
			return a.printColumns(rows)
		},
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) statusRow(s workspace.Status) []string {
	const idLength = 8
	state, fill := string(s.State), "-"
	if a.width() > 0 { // the branch needs the room
		state = strings.TrimSuffix(state, " for input")
	}
	if s.Detail != "" {
		state += " (" + cell(s.Detail) + ")"
	}
	switch s.State {
	case workspace.ActivityWorking:
		state = paint(state, color.FgGreen)
	case workspace.ActivityWaiting:
		state = paint(state, color.FgYellow)
	case workspace.ActivityRateLimited, workspace.ActivityFailed, workspace.ActivityDead:
		state = paint(state, color.FgRed)
	}
	if s.Tokens >= 1000 {
		fill = fmt.Sprintf("%d%% (%dk)", s.Percent, s.Tokens/1000)
	}
	return []string{
		ansi.Truncate(cell(s.SessionID), idLength, ""), cell(s.Agent), cell(filepath.Base(s.Project)), cell(s.Branch),
		state, strings.TrimSuffix(text.Age(s.Since, a.now()), " ago"), fill,
	}
}
