package redact

import (
	"strings"
	"sync"
)

// keywords are literals parted by "|". A small letter also stands for its capital, and 0 for any digit.
type keywords string

// open reports whether s begins with one of the keywords.
func (k keywords) open(s string) bool {
	first := byteAt(s, 0)
	for i, folded := 0, fold(first); i < len(k); i++ {
		if (k[i] == first || k[i] == folded) && (i == 0 || k[i-1] == '|') {
			if keyword, _, _ := strings.Cut(string(k[i:]), "|"); hasKeyword(s, keyword) {
				return true
			}
		}
	}
	return false
}

// in reports whether s holds one of the keywords, exactly as it is written.
func (k keywords) in(s string) bool {
	for keyword := range strings.SplitSeq(string(k), "|") {
		if strings.Contains(s, keyword) {
			return true
		}
	}
	return false
}

func hasKeyword(s, keyword string) bool {
	for i := range len(keyword) {
		if i == len(s) || s[i] != keyword[i] && fold(s[i]) != keyword[i] {
			return false
		}
	}
	return true
}

func fold(c byte) byte {
	switch {
	case isUpper(c):
		return c | 0x20
	case isDigit(c):
		return '0'
	}
	return c
}

// row is a row of any table. It is asked only where one of its keywords stands.
type row interface {
	find(s string, at int, keyword string) span
}

type gate struct {
	keyword string
	row     row
}

// index finds keywords by a hash of their first three bytes; none is shorter.
type index struct {
	folded [256]byte
	slots  [1 << 14]uint16 // places in gates, where 0 means none
	gates  [][]gate
}

func (x *index) slot(a, b, c byte) *uint16 {
	gram := uint32(x.folded[a])<<16 | uint32(x.folded[b])<<8 | uint32(x.folded[c])
	return &x.slots[gram*0x9E3779B1>>18]
}

func (x *index) add(k keywords, r row) {
	for keyword := range strings.SplitSeq(string(k), "|") {
		slot := x.slot(keyword[0], keyword[1], keyword[2])
		if *slot == 0 {
			*slot, x.gates = uint16(len(x.gates)), append(x.gates, nil)
		}
		x.gates[*slot] = append(x.gates[*slot], gate{keyword, r})
	}
}

var keywordIndex = sync.OnceValue(func() *index {
	x := &index{gates: make([][]gate, 1, 512)}
	for c := range x.folded {
		x.folded[c] = fold(byte(c))
	}
	for i := range providers {
		x.add(providers[i].prefixes, &providers[i])
	}
	for i := range rules {
		x.add(rules[i].keywords, &rules[i])
	}
	for i := range labels {
		x.add(labels[i].keywords, &labels[i])
	}
	return x
})

// nextSecret returns the first secret that ends after from, by a keyword that begins between from and to.
func nextSecret(s string, from, to int) span {
	x := keywordIndex()
	for at, last := from, min(to, len(s)-2); at < last; at++ {
		slot := *x.slot(s[at], s[at+1], s[at+2])
		if slot == 0 {
			continue
		}
		for _, g := range x.gates[slot] {
			if !hasKeyword(s[at:], g.keyword) || touchesMarker(s, at, at+1) {
				continue
			}
			if secret := g.row.find(s, at, g.keyword); secret.found() && secret.end > from && !touchesMarker(s, secret.start, secret.end) {
				return secret
			}
		}
	}
	return span{}
}

// touchesMarker reports whether any of s[start:end] is part of a marker, which no rule may read or replace.
func touchesMarker(s string, start, end int) bool {
	from := max(0, start-glance)
	near := clip(s, end+len(markerOpen)-1)[from:]
	if !strings.Contains(near, markerOpen) {
		return false
	}
	last := from + strings.LastIndex(near, markerOpen)
	return last >= start || last+markerLength(s[last:]) > start
}
