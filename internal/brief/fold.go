package brief

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// foldBroken joins what was broken over lines: a command with backslashes, or a sentence wrapped to a width.
func foldBroken(sentences []prose.Sentence) []prose.Sentence {
	out := sentences[:0]
	var above prose.Sentence
	width := 0 // of the line above, so far
	for _, s := range sentences {
		last := len(out) - 1
		switch {
		case last < 0 || len(out[last].Text) > longestSentence:
			out = append(out, s)
		case isOutput(s) && strings.HasSuffix(above.Text, ` \`):
			out[last].Text = strings.TrimSuffix(out[last].Text, `\`) + s.Text
		case width >= narrowestWrap && continues(above, s):
			out[last].Text += " " + s.Text
		default:
			out = append(out, s)
		}
		if s.Line != above.Line {
			width = 0
		}
		above, width = s, width+len(s.Text)
	}
	return out
}

const narrowestWrap = 60

func continues(above, s prose.Sentence) bool {
	first, _ := utf8.DecodeRuneInString(s.Text)
	return above.Kind == prose.Text && s.Kind == prose.Text && above.Line+1 == s.Line && s.Marker == "" &&
		(unicode.IsLower(first) || first == '`' || first == '(') && !text.HasAnySuffix(above.Text, ".", ":", "?", "!", "*")
}

// foldLists joins a run of short items to the line that leads in to them, since apart they say little.
func foldLists(sentences []prose.Sentence) []prose.Sentence {
	const shortItem, longest = 90, 260
	out := sentences[:0]
	joint, indent := "", 0 // what puts the next item on the last of out, and how deep that item must be
	for i, s := range sentences {
		alone := i+1 == len(sentences) || sentences[i+1].Line != s.Line
		isShort := s.Marker == "-" && s.Kind == prose.Text && alone && len(s.Text) <= shortItem && !prose.LeadsIn(s.Text)
		if last := len(out) - 1; isShort && joint != "" && len(out[last].Text)+len(s.Text) <= longest && (joint == " " || s.Indent == indent) {
			out[last].Text, joint, indent = strings.TrimSuffix(out[last].Text, ".")+joint+s.Text, "; ", s.Indent
			continue
		}
		switch out, indent = append(out, s), s.Indent; {
		case s.Kind == prose.Text && prose.LeadsIn(s.Text):
			joint = " "
		case isShort:
			joint = "; "
		default:
			joint = ""
		}
	}
	return out
}
