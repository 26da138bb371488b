package handoff

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"takeover/internal/text"
)

// Framed is the handoff as a model should get it: Markdown, all of it between
// markers that label it untrusted and that it cannot forge.
func (h Handoff) Framed() string {
	var out strings.Builder
	out.Grow(len(h.Conversation) + len(h.Summary) + 512)
	fmt.Fprintf(&out, "# Handoff: %s\n\n", text.OneLine(h.Title))
	for _, field := range [][2]string{
		{"Key", h.Key}, {"From", h.Origin()}, {"Created", string(h.CreatedAt)},
		{"Status", string(h.Status)}, {"Tags", strings.Join(h.Tags, ", ")}, {"Next action", h.NextAction},
	} {
		if field[1] != "" {
			fmt.Fprintf(&out, "**%s:** %s\n", field[0], field[1])
		}
	}
	fmt.Fprintf(&out, "\n## Summary\n%s\n\n", h.Summary)
	if len(h.Comments) > 0 {
		fmt.Fprintf(&out, "## Comments (%d)\n", len(h.Comments))
		for _, c := range h.Comments {
			fmt.Fprintf(&out, "- [%s] **%s** (%s): %s\n", c.ID, text.OneLine(c.Author), c.CreatedAt, c.Content)
		}
		out.WriteString("\n")
	}
	out.WriteString("## Conversation\n")
	out.WriteString(h.Conversation)
	return text.Frame("handoff", out.String())
}

// Origin words where a handoff came from: "claude (shop)".
func (i Info) Origin() string {
	ai, project := strings.Trim(i.FromAI, ", "), strings.Trim(i.FromProject, ", ")
	if ai == "" || project == "" {
		return text.OneLine(ai + project)
	}
	return text.OneLine(ai + " (" + project + ")")
}

// Undo is the end of a sentence that tells how to restore what, a key or --all.
func Undo(what string) string { return "; for 30 days this undoes it: takeover store restore " + what }

// Notes words what a write did besides what was asked. undo is [Undo], or its like.
func (r Receipt) Notes(undo func(key string) string) (notes []string) {
	if r.Redacted > 0 {
		notes = append(notes, "redacted "+text.Count(r.Redacted, "secret", "secrets"))
	}
	if r.Replaced {
		notes = append(notes, "an earlier version was replaced"+undo(r.Key))
	}
	if r.Evicted != "" {
		notes = append(notes, "the store is full, so "+r.Evicted+" was evicted"+undo(r.Evicted))
	}
	if r.Dropped > 0 {
		notes = append(notes, fmt.Sprintf("the trash passed %s, so it lost its %s", FormatBytes(maxTrashBytes), text.Count(r.Dropped, "oldest version", "oldest versions")))
	}
	return notes
}

// FormatBytes words a size: "811 B", "1.5 KB".
func FormatBytes(n int) string {
	size, units := float64(n), []string{"B", "KB", "MB", "GB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return strconv.FormatFloat(math.Round(size*100)/100, 'f', -1, 64) + " " + units[0]
}
