package brief

import (
	"strings"

	"takeover/internal/prose"
)

// foldCommands joins the lines of a command that was broken with backslashes.
func foldCommands(sentences []prose.Sentence) []prose.Sentence {
	out := sentences[:0]
	for _, s := range sentences {
		if last := len(out) - 1; last >= 0 && isOutput(s) && strings.HasSuffix(out[last].Text, ` \`) && len(out[last].Text) < longestSentence {
			out[last].Text = strings.TrimSuffix(out[last].Text, `\`) + s.Text
		} else {
			out = append(out, s)
		}
	}
	return out
}

// foldLists joins a run of short items to the line that leads in to them, since apart they say little.
func foldLists(sentences []prose.Sentence) []prose.Sentence {
	const shortItem, longest = 90, 260
	out := sentences[:0]
	joint, indent := "", 0 // what puts the next item on the last of out, and how deep that item must be
	for i, s := range sentences {
		alone := i+1 == len(sentences) || sentences[i+1].Line != s.Line
		isShort := s.Marker == "-" && s.Kind == prose.Text && alone && len(s.Text) <= shortItem && !leadsIn(s.Text)
		if last := len(out) - 1; isShort && joint != "" && len(out[last].Text)+len(s.Text) <= longest && (joint == " " || s.Indent == indent) {
			out[last].Text, joint, indent = out[last].Text+joint+s.Text, "; ", s.Indent
			continue
		}
		switch out, indent = append(out, s), s.Indent; {
		case s.Kind == prose.Text && leadsIn(s.Text):
			joint = " "
		case isShort:
			joint = "; "
		default:
			joint = ""
		}
	}
	return out
}
