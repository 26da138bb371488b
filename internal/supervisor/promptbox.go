package supervisor

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"takeover/internal/agent/claude"
)

// promptBox is Claude Code's input, which it draws between two rules and keeps
// the cursor in. A dialog takes its place.
//
//	────────────────────────
//	❯ a draft, or a faint hint
//	────────────────────────
//	  footer · esc to interrupt
type promptBox struct {
	visible bool
	draft   bool
	working bool
	text    string
}

const textColumn = 2

func readPromptBox(e *vt.Emulator) promptBox {
	cursor := e.CursorPosition()
	top, bottom := cursor.Y, cursor.Y
	for top >= 0 && !isRule(e, top) {
		top--
	}
	for bottom < e.Height() && !isRule(e, bottom) {
		bottom++
	}
	if top < 0 || bottom == e.Height() || top == bottom {
		return promptBox{}
	}
	text, footer := rows(e, top+1, bottom), rows(e, bottom+1, e.Height())
	// Menus also point with ❯, but follow it with an ordinary space.
	marked := content(e, 1, top+1) == "\u00a0"
	if !marked && (cursor.Y != bottom-1 || !isScrolledDraft(text)) {
		return promptBox{}
	}
	mark := content(e, 0, top+1)
	offered, working := claude.ReadFooter(footer) // without colour a hint is not faint
	empty := (mark == "❯" || mark == ">") && bottom-top == 2 && cursor.X == textColumn && (offered || isBlankOrHint(e, top+1))
	return promptBox{visible: true, draft: !empty, working: working, text: text}
}

// isScrolledDraft recognises a draft so tall that its first line, with the mark, is out of sight.
func isScrolledDraft(text string) bool {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "  ") || strings.HasPrefix(strings.TrimLeft(line, " "), "❯") {
			return false
		}
	}
	return true
}

// isBlankOrHint does not ask the first letter to be faint, since the cursor is drawn on it.
func isBlankOrHint(e *vt.Emulator, y int) bool {
	hint := false
	for x := textColumn + 1; x < e.Width(); x++ {
		if isBlank(e, x, y) {
			continue
		}
		if hint = e.CellAt(x, y).Style.Attrs&uv.AttrFaint != 0; !hint {
			return false
		}
	}
	return hint || isBlank(e, textColumn, y)
}

func isRule(e *vt.Emulator, y int) bool { return content(e, 0, y) == "─" }

func isBlank(e *vt.Emulator, x, y int) bool { return strings.TrimSpace(content(e, x, y)) == "" }

func content(e *vt.Emulator, x, y int) string {
	if cell := e.CellAt(x, y); cell != nil {
		return cell.Content
	}
	return ""
}

func rows(e *vt.Emulator, from, to int) string {
	var out strings.Builder
	for y := from; y < to; y++ {
		for x := range e.Width() {
			out.WriteString(content(e, x, y))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
