package handoff

import (
	"cmp"
	"slices"
	"strings"
)

// Merge implements [Service].
func (s *Store) Merge(request MergeRequest) (receipt Receipt, err error) {
	if request.NewKey == "" {
		request.NewKey = newKey(s.now())
	}
	if err = s.limits.checkMerge(request); err == nil {
		redacted := request.Redact()
		err = s.transact(func(t *transaction) error {
			receipt, err = t.merge(request)
			return err
		})
		receipt.Redacted = redacted
	}
	return receipt, s.logged("merge", receipt, err)
}

func (l Limits) checkMerge(r MergeRequest) error {
	switch {
	case len(r.Keys) < 2:
		return Invalid("keys", "a merge needs at least two keys")
	case len(distinct(r.Keys)) < len(r.Keys):
		return Invalid("keys", "a key is named twice")
	case r.Strategy != Chronological && r.Strategy != Sequential:
		return Invalid("strategy", "the strategy is %.40q; use chronological or sequential", r.Strategy)
	}
	// What is left empty will be generated.
	return cmp.Or(l.checkKey(r.NewKey), l.checkTitle(cmp.Or(r.NewTitle, "-")), l.checkSummary(cmp.Or(r.NewSummary, "-")))
}

func (t *transaction) merge(request MergeRequest) (Receipt, error) {
	sources, err := t.readSources(request)
	if err != nil {
		return Receipt{}, err
	}
	taken, err := t.existing(request.NewKey)
	if err != nil {
		return Receipt{}, err
	}
	if replacesSource := request.DeleteSources && slices.Contains(request.Keys, request.NewKey); taken != nil && !replacesSource {
		return Receipt{}, Invalid("new_key", "a handoff with the key %q already exists", request.NewKey)
	}
	merged := combine(sources)
	if err := t.limits.checkConversationSize(merged.Size); err != nil {
		return Receipt{}, err
	}
	merged.Key, merged.CreatedAt = request.NewKey, stamp(t.now())
	merged.Summary = cmp.Or(request.NewSummary, cutBytes(merged.Summary, t.limits.SummaryBytes))
	merged.Title = cmp.Or(request.NewTitle, titleFrom(merged.Summary))
	for _, source := range sources {
		if request.DeleteSources && source.Key != merged.Key {
			merged.Displaces = append(merged.Displaces, displacement{source.Key, source.Saved, Merged})
		}
	}
	return t.insert(merged, request.Keys)
}

func (t *transaction) readSources(request MergeRequest) (sources []*record, err error) {
	size := 0
	for _, key := range request.Keys {
		source, err := t.read(key)
		if err != nil {
			return nil, err
		}
		size += source.Size
		if err := t.limits.checkConversationSize(size); err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	if request.Strategy == Chronological {
		slices.SortFunc(sources, func(a, b *record) int {
			return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.Saved, b.Saved))
		})
	}
	return sources, nil
}

func combine(sources []*record) *record {
	merged := &record{}
	var conversations, summaries, ais, projects []string
	for _, source := range sources {
		conversations = append(conversations, "<!-- Source: "+source.Key+" -->\n"+source.conversation)
		summaries = append(summaries, "- ["+source.Key+"] "+source.Summary)
		ais, projects = append(ais, source.FromAI), append(projects, source.FromProject)
		merged.Tags = append(merged.Tags, source.Tags...)
		merged.comments = append(merged.comments, source.comments...)
		merged.LastComment = max(merged.LastComment, source.LastComment)
	}
	merged.setConversation(strings.Join(conversations, "\n\n---\n\n"))
	merged.Summary, merged.Status, merged.Tags = strings.Join(summaries, "\n"), Active, distinct(merged.Tags)
	merged.FromAI, merged.FromProject = strings.Join(distinct(ais), ", "), strings.Join(distinct(projects), ", ")
	return merged
}

func distinct(values []string) (unique []string) {
	seen := make(map[string]bool, len(values))
	for _, value := range values {
		if !seen[value] {
			seen[value], unique = true, append(unique, value)
		}
	}
	return unique
}

func cutBytes(s string, limit int) string {
	const dots = "..."
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:max(limit-len(dots), 0)], "") + dots
}
