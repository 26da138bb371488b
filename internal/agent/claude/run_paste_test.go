package claude

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"takeover/internal/text"
)

func TestPastesCarryOnlyText(t *testing.T) {
	fragments := rapid.SampledFrom([]string{"@", "a", " ", "\n", "\r", "\x1b[201~", "\x03", "\u009b", "\u2060", "。", "/x.png", strings.Repeat("語", 300)})
	rapid.Check(t, func(t *rapid.T) {
		line := "> " + Inert(strings.Join(rapid.SliceOf(fragments).Draw(t, "message"), ""))
		var whole strings.Builder
		for piece := range strings.SplitSeq(strings.TrimPrefix(string(Pastes(line)), "\x1b[200~"), "\x1b[200~") {
			piece = strings.TrimSuffix(piece, "\x1b[201~")
			if text.Printable(piece) != piece || text.Units(piece) > 800 || strings.Count(piece, "\n") > 1 || strings.Contains(piece, ".png") {
				t.Fatalf("the client would act on %q", piece)
			}
			whole.WriteString(piece)
		}
		if whole.String() != line+" " {
			t.Fatalf("pasted %q, want %q", whole.String(), line)
		}
		for _, mention := range []string{" @", "\n@", "\u2060@", "。@"} {
			if strings.Contains(line, mention) {
				t.Fatalf("%q would attach a file", line)
			}
		}
	})
}
