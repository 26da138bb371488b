package cli

import (
	"bufio"
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/store"
	"takeover/internal/text"
)

func (a *app) storeListCommand() *cobra.Command {
	var filter store.Filter
	cmd := &cobra.Command{Use: "list", Short: "List saved handoffs", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions}
	flags := cmd.Flags()
	flags.StringVarP(&filter.Query, "query", "q", "", "only those that hold this `text`")
	flags.StringSliceVarP(&filter.TagsAll, "tag", "t", nil, "only those with this `tag`; may be repeated")
	flags.StringVar(&filter.FromAI, "from-ai", "", "only those from this assistant")
	flags.StringVar(&filter.FromProject, "from-project", "", "only those from this project")
	flags.StringVar(&filter.CreatedAfter, "after", "", "only those saved at this `time` or later")
	flags.StringVar(&filter.CreatedBefore, "before", "", "only those saved before this `time`")
	addStatus(cmd, &filter.Status, "only those with this status")
	return a.withStore(cmd, func(h handoffs, _ []string) error {
		infos, err := a.listHandoffs(h, filter)
		if err != nil {
			return err
		}
		if h.json {
			return a.printJSON(infos)
		}
		rows, now := [][]string{{"KEY", "SAVED", "SIZE", "STATUS", "TITLE"}}, a.now()
		for _, info := range infos {
			title := info.Title
			if len(info.Tags) > 0 {
				title += " [" + strings.Join(info.Tags, ", ") + "]"
			}
			rows = append(rows, []string{info.Key, text.Age(info.CreatedAt.Time(), now), store.FormatBytes(info.ConversationBytes), string(info.Status), title})
		}
		return a.printTable(rows, "no handoffs")
	})
}

func (a *app) listHandoffs(h handoffs, filter store.Filter) ([]store.Info, error) {
	if reflect.ValueOf(filter).IsZero() {
		if stats, err := h.Stats(); err != nil {
			return nil, err
		} else if len(stats.Damaged) > 0 {
			a.note("left out %s that cannot be read; see takeover store stats", text.Count(len(stats.Damaged), "file", "files"))
		}
		return h.List()
	}
	defer a.showProgress("searching")()
	filter.Limit = new(store.Whole(store.MaxSearchLimit))
	infos, err := h.Search(filter)
	if len(infos) == store.MaxSearchLimit {
		a.note("these are the first %d matches; there may be more", len(infos))
	}
	return infos, err
}

// findHandoffs is the store's part of search, which does not wait for a server that is down.
func (a *app) findHandoffs(phrase string) ([]store.Match, error) {
	var h handoffs
	h.settings, _ = store.ReadSettings() // no limit concerns a search
	h.settings.Retry.Count = 0
	if err := a.connect(context.Background(), &h); err != nil {
		return nil, err
	}
	return store.Find(h.Service, phrase)
}

// printTable prints rows under the first. Only the last column may hold
// text that is not ASCII; it is cut to fit a terminal.
func (a *app) printTable(rows [][]string, whenEmpty string) error {
	if len(rows) == 1 {
		a.note("%s", whenEmpty)
		return nil
	}
	const narrowestLast = 20
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], len(row[i]))
		}
	}
	out, screen := bufio.NewWriter(a.stdout), a.width()
	for n, row := range rows {
		var line []byte
		for i, width := range widths {
			line = fmt.Appendf(line, "%-*s  ", width, text.Printable(row[i]))
		}
		last := cell(row[len(widths)])
		if screen > 0 {
			last = clipRow(last, max(screen-len(line), narrowestLast))
		}
		if line = append(line, last...); n == 0 {
			line = []byte(paint(string(line), color.Faint))
		}
		_, _ = out.Write(append(line, '\n')) // Flush reports the error
	}
	return out.Flush()
}
