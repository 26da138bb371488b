package cli

import (
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/handoff"
	"takeover/internal/text"
)

func (a *app) storeListCommand() *cobra.Command {
	var filter handoff.Filter
	cmd := &cobra.Command{Use: "list", Short: "List saved handoffs", Args: noArgs}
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
			rows = append(rows, []string{info.Key, text.Age(info.CreatedAt.Time(), now), handoff.FormatBytes(info.ConversationBytes), string(info.Status), title})
		}
		return a.printTable(rows, "no handoffs")
	})
}

func (a *app) listHandoffs(h handoffs, filter handoff.Filter) ([]handoff.Info, error) {
	if reflect.ValueOf(filter).IsZero() {
		if stats, err := h.Stats(); err != nil {
			return nil, err
		} else if len(stats.Damaged) > 0 {
			a.note("left out %s that cannot be read; see takeover store stats", text.Count(len(stats.Damaged), "file", "files"))
		}
		return h.List()
	}
	defer a.showProgress("searching")()
	filter.Limit = new(handoff.Whole(handoff.MaxSearchLimit))
	infos, err := h.Search(filter)
	if len(infos) == handoff.MaxSearchLimit {
		a.note("these are the first %d matches; there may be more", len(infos))
	}
	return infos, err
}
