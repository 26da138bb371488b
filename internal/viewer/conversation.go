package viewer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"takeover/internal/search"
)

// conversation is all that was kept of one, in the words that search finds.
func (p project) conversation(id string) (document, error) {
	var (
		reading  sync.WaitGroup
		passages []search.Passage
		readErr  error
	)
	reading.Go(func() { passages, readErr = p.Passages(id) }) // of a long one, the brief takes as long
	item, err := p.described(id)
	reading.Wait()
	if err = cmp.Or(err, readErr); err != nil {
		return document{}, err
	}
	d := p.about(item, "conversation")
	shortPaths := strings.NewReplacer("edit "+item.Root+string(filepath.Separator), "edit ")
	var lastSpoke search.Speaker
	for len(passages) > 0 {
		first := passages[0]
		length := slices.IndexFunc(passages, func(next search.Passage) bool {
			return next.N != first.N && (first.Speaker != search.Actions || next.Speaker != search.Actions)
		})
		if length < 0 {
			length = len(passages)
		}
		var said strings.Builder
		for i, passage := range passages[:length] {
			if i > 0 && passage.Part == 0 {
				said.WriteByte('\n')
			}
			if passage.Speaker == search.Actions {
				passage.Text = shortPaths.Replace(passage.Text)
			}
			said.WriteString(passage.Text)
		}
		b := blockFor(first.Speaker)
		b.Time, b.event = first.Time, passages[length-1].N
		if b.Role == rolePerson || b.Role == roleModel {
			b.Continues, lastSpoke = first.Speaker == search.Assistant && lastSpoke == search.Assistant, first.Speaker
		}
		d.add(b, said.String())
		passages = passages[length:]
	}
	return d, nil
}

func blockFor(speaker search.Speaker) block {
	switch speaker {
	case search.User:
		return block{Role: rolePerson, Label: "You"}
	case search.Plan:
		return block{Role: roleModel, Label: "Plan"}
	case search.Summary:
		return block{Role: roleAside, Label: "Summary at a compaction"}
	case search.Subagent:
		return block{Role: roleAside, Label: "Subagent's report"}
	case search.Actions:
		return block{Role: roleActions}
	case search.Failure:
		return block{Role: roleFailure}
	}
	return block{Role: roleModel, Label: "Assistant"}
}
