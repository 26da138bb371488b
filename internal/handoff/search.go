package handoff

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Filter selects the handoffs for which every field that is set holds.
type Filter struct {
	Tags          []string `json:"tags,omitempty"` // any of them
	TagsAll       []string `json:"tags_all,omitempty"`
	Query         string   `json:"query,omitempty"`
	FromProject   string   `json:"from_project,omitempty"`
	FromAI        string   `json:"from_ai,omitempty"`
	Status        Status   `json:"status,omitempty"`
	CreatedAfter  string   `json:"created_after,omitempty"` // inclusive
	CreatedBefore string   `json:"created_before,omitempty"`
	Limit         *Whole   `json:"limit,omitempty"`
}

// Search implements [Service].
func (s *Store) Search(filter Filter) ([]Info, error) {
	limit := filter.Limit.or(defaultSearchLimit)
	if limit < 1 || limit > MaxSearchLimit {
		return nil, Invalid("limit", "the limit must be from 1 to %d", MaxSearchLimit)
	}
	admits, err := filter.compile(s.limits)
	if err != nil {
		return nil, err
	}
	heads, err := s.heads()
	found, query := []Info{}, s.newQuery(filter.Query)
	for _, h := range heads {
		if len(found) == limit {
			break
		}
		if admits(&h.Info) && (filter.Query == "" || query.matches(h)) {
			found = append(found, h.Info)
		}
	}
	return found, err
}

// compile checks the filter, and returns its test of everything but the query.
func (f Filter) compile(limits Limits) (func(*Info) bool, error) {
	after, badAfter := parseTime("created_after", f.CreatedAfter)
	before, badBefore := parseTime("created_before", f.CreatedBefore)
	anyTag, everyTag := lowered(f.Tags), lowered(f.TagsAll)
	admits := func(info *Info) bool {
		has := func(tag string) bool { return slices.Contains(info.Tags, tag) }
		lacks := func(tag string) bool { return !has(tag) }
		return (len(anyTag) == 0 || slices.ContainsFunc(anyTag, has)) && !slices.ContainsFunc(everyTag, lacks) &&
			(f.FromProject == "" || f.FromProject == info.FromProject) &&
			(f.FromAI == "" || f.FromAI == info.FromAI) &&
			(f.Status == "" || f.Status == info.Status) &&
			(f.CreatedAfter == "" || !info.CreatedAt.Time().Before(after)) &&
			(f.CreatedBefore == "" || info.CreatedAt.Time().Before(before))
	}
	return admits, cmp.Or(badAfter, badBefore, checkStatus(f.Status), limits.checkTags("tags", f.Tags), limits.checkTags("tags_all", f.TagsAll))
}

// parseTime takes year-first spellings only, as 01/02 is ambiguous. Without a zone a time is UTC.
func parseTime(field, value string) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	spelled := strings.NewReplacer("/", "-", " ", "T").Replace(strings.ToUpper(strings.TrimSpace(value)))
	for _, layout := range []string{"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2", "2006-1", "2006"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "TZ07:00", "TZ0700"} {
			if t, err := time.Parse(layout+zone, spelled); err == nil {
				return t, nil
			}
		}
	}
	return time.Time{}, Invalid(field, "%s is %.40q; write it like 2026-01-31 or 2026-01-31T09:00:00+09:00", field, value)
}
