package cli

import (
	"fmt"
	"path/filepath"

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
		Args: cobra.NoArgs,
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
			rows := [][]string{{"SESSION", "PROJECT", "BRANCH", "STATE", "SINCE", "CONTEXT"}}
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
	const idLength, nameLength = 8, 24
	name := func(s string) string { return text.Clip(cell(s), nameLength) }
	state, fill := string(s.State), "-"
	if s.Detail != "" {
		state += " (" + name(s.Detail) + ")"
	}
	switch s.State {
	case workspace.ActivityWorking:
		state = paint(state, color.FgGreen)
	case workspace.ActivityWaiting:
		state = paint(state, color.FgYellow)
	case workspace.ActivityRateLimited, workspace.ActivityFailed, workspace.ActivityDead:
		state = paint(state, color.FgRed)
	}
	if s.Tokens > 0 {
		fill = fmt.Sprintf("%d%% (%dk)", s.Percent, s.Tokens/1000)
	}
	id := name(s.SessionID)
	return []string{ansi.Truncate(id, idLength, ""), name(filepath.Base(s.Project)), name(s.Branch), state, text.Age(s.Since, a.now()), fill}
}
