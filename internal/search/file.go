package search

import (
	"path"
	"slices"
	"strings"
)

const (
	maxMentions = 400 // of a file, the newest, whose turns are searched
	turnReach   = 40  // passages on each side of one, within its turn
)

// aboutFile keeps the candidates in the turns that edited or named the file. With no text to search for,
// all that was said in those turns is a candidate.
func (s *searcher) aboutFile(found []candidate, view int) ([]candidate, error) {
	bearing, err := s.views[view].turnsAbout(path.Clean(strings.ReplaceAll(s.File, `\`, "/")), &s.words)
	if s.raw == "" {
		for k := range bearing {
			found = append(found, candidate{view: view, key: k})
		}
	}
	for i, c := range found {
		found[i].context += bearing[c.key]
	}
	return slices.DeleteFunc(found, func(c candidate) bool { return bearing[c.key] == 0 }), err
}

// turnsAbout says how closely each passage bears on a file.
func (v *view) turnsAbout(file string, words *analyser) (map[key]float64, error) {
	var terms []string
	for _, t := range words.tokens(nil, path.Base(file)) {
		terms = append(terms, match(t.term))
	}
	if terms == nil {
		terms = []string{match("@") + "*"} // every passage has a branch mark
	}
	keys, err := v.find(strings.Join(terms, " AND "))
	if err != nil {
		return nil, err
	}
	documents, err := v.newestFirst("documents")
	var newest []key
	for _, document := range documents {
		newest = append(newest, within(keys, document)...)
	}
	bearing, mentions := map[key]float64{}, 0
	for _, k := range newest {
		if err != nil || mentions == maxMentions {
			break
		}
		var named, edited bool
		var speaker Speaker
		err = v.passages(k, k, func(_ key, p Passage) bool {
			speaker = p.Speaker
			named, edited = mention(p, file)
			return false
		})
		if err != nil || !named || !edited && speaker == Actions { // that a command read it says nothing
			continue
		}
		mentions++
		if !edited {
			bearing[k]++
		}
		if speaker != "" {
			err = v.spread(bearing, k, edited)
		}
	}
	return bearing, err
}

// spread credits the turn around a mention. The reasons for an edit are in the request, just before the edit, and in the last reply.
func (v *view) spread(bearing map[key]float64, from key, edited bool) error {
	type step struct {
		key     key
		speaker Speaker
		part    int
	}
	var turn []step
	var next step
	lastReply := key(-1)
	rows, err := v.query("SELECT key, speaker, part FROM passages WHERE key BETWEEN ? AND ?",
		int64(max(from-turnReach, firstKey(from.document()))), int64(from+turnReach))
	err = each(rows, err, func() bool {
		if next.speaker == User && len(turn) > 0 && turn[len(turn)-1].speaker != User {
			if next.key > from {
				return false
			}
			turn = nil
		}
		if next.speaker == Assistant && next.part == 0 {
			lastReply = next.key
		}
		turn = append(turn, next)
		return true
	}, (*int64)(&next.key), (*string)(&next.speaker), &next.part)
	for _, step := range turn {
		at := step.key
		share := 1 / float64(1+max(at-from, from-at))
		if step.speaker == User && step.part == 0 || at == lastReply {
			share = max(share, 0.5)
		}
		if step.speaker == Actions || step.speaker == Failure {
			share /= 4
		}
		if edited {
			share *= 4
		}
		// Each further mention adds less, so that a turn of many edits does not bury the others.
		bearing[at] = max(bearing[at], share) + min(bearing[at], share)/8
	}
	return err
}

// mention reports whether a passage names the file, by a path that ends as its own does, and whether in an edit.
func mention(p Passage, file string) (named, edited bool) {
	base := path.Base(file)
	for line := range strings.Lines(strings.ReplaceAll(p.Text, `\`, "/")) {
		for from := 0; ; {
			at := strings.Index(line[from:], base)
			if at < 0 {
				break
			}
			start := len(strings.TrimRightFunc(line[:from+at], inPath))
			from += at + len(base)
			rest := line[from:]
			if strings.Trim(rest[:len(rest)-len(strings.TrimLeftFunc(rest, inPath))], ".") != "" && rest[0] != '/' {
				continue
			}
			spelled := "/" + strings.TrimLeft(path.Clean(line[start:from]), "/")
			if whole := "/" + strings.TrimLeft(file, "/"); strings.HasSuffix(spelled, whole) || strings.HasSuffix(whole, spelled) {
				named, edited = true, edited || p.Speaker == Actions && strings.HasPrefix(line, editPrefix)
			}
		}
	}
	return named, edited
}

func inPath(r rune) bool { return r < 0x80 && !separates(r) || strings.ContainsRune("/._-", r) }
