package search

import (
	"slices"
	"strings"
)

// Two passages say the same if they share this much of their terms. A summary repeats a passage if it holds that much of it.
const sameShare = 0.8

// leastTerms is how many terms a passage needs for a near match to mean anything.
const leastTerms = 8

// foldRepeats returns up to limit of hits, which are best first, counting repeats in place of listing them.
func foldRepeats(hits []scored, limit int) (kept []scored) {
	for _, h := range hits {
		i := slices.IndexFunc(kept, func(k scored) bool { return repeats(h, k) })
		if i < 0 {
			if len(kept) < limit {
				kept = append(kept, h)
			}
			continue
		}
		kept[i].Repeats++
		if original(h, kept[i]) {
			h.Score, h.Repeats = kept[i].Score, kept[i].Repeats
			kept[i] = h
		}
	}
	return kept
}

// repeats reports whether h adds nothing to a better hit. Handovers and handoffs were each saved on purpose, so none is folded.
func repeats(h, better scored) bool {
	if h.Document.Kind != Conversation || better.Document.Kind != Conversation {
		return false
	}
	if h.Passage.Text == better.Passage.Text {
		return true
	}
	size := max(len(h.terms), len(better.terms))
	if h.Passage.Speaker == Summary && better.Passage.Speaker != Summary {
		size = len(better.terms)
	}
	return size >= leastTerms && float64(shared(h.terms, better.terms)) >= sameShare*float64(size)
}

// original reports whether h is what better was copied from: by a summary, or by a fork, which keeps the times.
func original(h, better scored) bool {
	if summary := better.Passage.Speaker == Summary; summary != (h.Passage.Speaker == Summary) {
		return summary
	}
	return h.Passage.Text == better.Passage.Text && h.Passage.Time.Equal(better.Passage.Time) && h.Document.Created.Before(better.Document.Created)
}

// shared counts what two sorted lists have in common.
func shared(a, b []string) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}
