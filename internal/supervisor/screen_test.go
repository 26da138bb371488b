package supervisor

import (
	"strings"
	"testing"
	"time"
)

const (
	rule = "────────────────────────────────────────"
	// here marks where the cursor is left.
	here, toHere = "\x1b7", "\x1b8"
)

func draw(t *testing.T, lines ...string) *screen {
	s := newScreen(60, 12)
	t.Cleanup(s.close)
	for _, b := range []byte(strings.Join(lines, "\r\n") + toHere) {
		s.write([]byte{b})
	}
	return s
}

// The screens follow those of Claude Code 2.1.328.
func TestReadPromptBox(t *testing.T) {
	var (
		none    = promptBox{}
		empty   = promptBox{visible: true}
		draft   = promptBox{visible: true, draft: true}
		working = promptBox{visible: true, working: true}
	)
	for name, c := range map[string]struct {
		want  promptBox
		lines []string
	}{
		"empty":              {empty, []string{"❯ an old prompt", rule, "❯\u00a0" + here, rule, "  ⏸ manual mode on"}},
		"named session":      {empty, []string{rule + " name ─", "❯\u00a0" + here, rule}},
		"window title":       {empty, []string{rule, "❯\u00a0" + here + "\x1b]0;✳ Claude Code\a", rule}},
		"query":              {empty, []string{rule, "❯\u00a0" + here + "\x1b[c\x1b[6n", rule}},
		"hint":               {empty, []string{rule, "❯\u00a0" + here + "\x1b[7mR\x1b[0;2mesend your message\x1b[m", rule}},
		"hint with NO_COLOR": {empty, []string{rule, "❯\u00a0" + here + "Resend your message", rule, "  ? for shortcuts"}},
		"quoted footer":      {empty, []string{"esc to interrupt", rule, "❯\u00a0" + here, rule}},
		"working":            {working, []string{rule, "❯\u00a0" + here, rule, "  ⏸ manual mode on · esc to interrupt"}},
		"draft":              {draft, []string{rule, "❯\u00a0draft" + here, rule}},
		"cursor at start":    {draft, []string{rule, "❯\u00a0" + here + "\x1b[7md\x1b[mraft", rule}},
		"one letter":         {draft, []string{rule, "❯\u00a0" + here + "d", rule}},
		"one space":          {draft, []string{rule, "❯\u00a0 " + here, rule}},
		"empty first line":   {draft, []string{rule, "❯\u00a0" + here, "  second", rule}},
		"scrolled draft":     {draft, []string{rule, "  line 40", "  line 41" + here, rule}},
		"shell mode":         {draft, []string{rule, "!\u00a0" + here, rule}},
		"permission":         {none, []string{rule, " Do you want to proceed?", " " + here + "❯ 1. Yes", "   2. No"}},
		"question":           {none, []string{rule, here + "❯ 1. A", "  2. B", rule, "  3. Chat about this"}},
		"menu at last row":   {none, []string{rule, "  Exit plan mode?", "    " + here + "❯ 2. No", rule}},
		"cursor elsewhere":   {none, []string{rule, "❯\u00a0", rule, "  ⌕ " + here}},
		"blank":              {none, nil},
	} {
		got := look(draw(t, c.lines...), readPromptBox)
		if got.text = ""; got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func TestScreenTextRejoinsALongWord(t *testing.T) {
	key := "sk-ant-api03-" + strings.Repeat("aB3dE5gH7", 12)
	prose := "  Ordinary words that happen to reach the right-hand margin"
	got := draw(t, "  key "+key[:54], "  "+key[54:112], "  "+key[112:]+" ok", "", "", prose, "  stay apart.").text()
	if want := "  key " + key + " ok\n\n" + prose + "\n  stay apart."; got != want {
		t.Errorf("text:\n%s\nwant:\n%s", got, want)
	}
}

func FuzzScreen(f *testing.F) {
	f.Add([]byte("\x1b[5;99r\x1b[99B\n\n\x1b[9L\x1b[?69h\x1b[3;200s\x1b[4@"))
	f.Fuzz(func(t *testing.T, output []byte) {
		s := newScreen(20, 6)
		defer s.close()
		s.write(output)
		s.resize(12, 3)
		s.write([]byte("\x18\x18\x18\x18\x1bcstill here"))
		if got := s.text(); !strings.Contains(got, "still here") {
			t.Errorf("screen = %q", got)
		}
	})
}

func TestCrashesAreForgottenAfterTheWindow(t *testing.T) {
	var crashes crashLog
	start := time.Now()
	for minute, want := range []bool{0: true, 1: true, 2: true, 11: true} {
		if want && !crashes.admit(start.Add(time.Duration(minute)*time.Minute)) {
			t.Errorf("no relaunch after the crash at minute %d", minute)
		}
	}
	if !crashes.admit(start.Add(11*time.Minute)) || crashes.admit(start.Add(11*time.Minute)) {
		t.Error("want a relaunch for the third crash in ten minutes, and none for the fourth")
	}
}
