package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

func (a *app) listCommand() *cobra.Command {
	var all, projects, asJSON bool
	here := a.reading(func(w *workspace.Workspace, _ []string) error {
		listing, err := w.Entries(all)
		if err != nil {
			return err
		}
		a.noteAll(listing.Problems)
		switch {
		case asJSON:
			return a.printJSON(append([]workspace.Row{}, listing.Rows...))
		case len(listing.Rows) > 0:
			a.printByThread(listing.Rows)
			if listing.Older > 0 {
				a.note("`takeover list --all` adds %s", text.Count(listing.Older, "older conversation", "older conversations"))
			}
		case w.InGit():
			a.note(noEntries)
		default:
			a.note("no handovers in this folder; `takeover list --projects` shows open work everywhere")
		}
		return nil
	})
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List this project's handovers, or open work everywhere",
		Long: "List this project's handovers by thread, newest first. A \"written\" one came from\n" +
			"/handover or from you, and an \"auto\" one from a conversation's log.",
		Args: noArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if projects {
				return a.listProjects(asJSON)
			}
			return here(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "include archived handovers and every conversation")
	cmd.Flags().BoolVar(&projects, "projects", false, "list each open thread of every project")
	addJSON(cmd, &asJSON)
	return cmd
}

// printByThread prints each thread's entries together, newest first, and says where under the first.
func (a *app) printByThread(rows []workspace.Row) {
	var order []string
	threads := map[string][]workspace.Row{}
	for _, row := range rows {
		key := cmp.Or(row.Thread, row.ID)
		if threads[key] == nil {
			order = append(order, key)
		}
		threads[key] = append(threads[key], row)
	}
	var out strings.Builder
	for _, key := range order {
		for i, row := range threads[key] {
			kind, title := "written", critical(row)+cell(row.Title)
			if row.Kind == workspace.KindAutomatic {
				kind = "auto"
			}
			if i > 0 {
				title = paint("└ ", color.Faint) + title
			}
			line := fmt.Sprintf("%s  %-7s  %s  %-14s  ", paint(row.ID, color.FgCyan), kind, paintState(row.State), text.Age(row.Created, a.now()))
			var where string
			if place := placeOf(row); place != "" && (i == 0 || place != placeOf(threads[key][i-1])) {
				where = paint("  ["+ansi.Truncate(place, a.clipped(20), "…")+"]", color.Faint)
			}
			if a.width() > 0 {
				title = clipRow(title, max(10, a.width()-ansi.StringWidth(line+where)))
			}
			out.WriteString(clipRow(line+title+where, a.width()) + "\n")
		}
	}
	a.printf("%s", out.String())
}

// clipped returns width in a terminal, and more than any name needs in a pipe.
func (a *app) clipped(width int) int {
	if a.width() == 0 {
		return 1000
	}
	return max(width, width*a.width()/80)
}

func placeOf(row workspace.Row) string {
	if row.Folder == "" {
		return cell(row.Branch)
	}
	return cell(row.Branch + " " + row.Folder + "/")
}

func paintState(state workspace.State) string {
	padded := fmt.Sprintf("%-8s", state)
	if state == workspace.StateUnread || state == workspace.StateOpen {
		return paint(padded, color.Bold, color.FgYellow)
	}
	return padded
}

func critical(row workspace.Row) string {
	if row.Critical == 0 {
		return ""
	}
	return paint(fmt.Sprintf("%s%d ", handover.Critical, row.Critical), color.FgRed)
}

func (a *app) listProjects(asJSON bool) error {
	threads := a.home().OpenThreads()
	if asJSON {
		return a.printJSON(append([]workspace.ThreadRow{}, threads...))
	}
	if len(threads) == 0 {
		a.note("no open work in any project")
		return nil
	}
	rows := [][]string{{"ID", "PROJECT", "BRANCH", "AGE", "STATE", "NEXT STEP"}}
	for _, t := range threads {
		next := cell(t.Title)
		if t.Next != "" && a.width() > 0 && a.width() < 140 {
			next = cell(t.Next)
		} else if t.Next != "" {
			next += ": " + cell(t.Next)
		}
		rows = append(rows, []string{
			paint(t.ID, color.FgCyan), ansi.Truncate(cell(t.Project), a.clipped(10), "…"), ansi.Truncate(placeOf(t.Row), a.clipped(12), "…"),
			strings.TrimSuffix(text.Age(t.Created, a.now()), " ago"), string(t.State), critical(t.Row) + next,
		})
	}
	return a.printColumns(rows)
}
