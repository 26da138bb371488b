package slack

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"takeover/internal/text"
)

func TestSplitKeepsEveryWordWithinTheLimit(t *testing.T) {
	fragments := rapid.SampledFrom([]string{"<!channel>", "&amp;", "\n", " ", "\n```\n", strings.Repeat("😀", 700), strings.Repeat("<", 500), strings.Repeat("word ", 200)})
	bare := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, fence, "")), "") }
	rapid.Check(t, func(t *rapid.T) {
		message := strings.Join(rapid.SliceOfN(fragments, 0, 20).Draw(t, "message"), "")
		parts := split(message)
		for i, part := range parts {
			if text.Units(escape(part)) > 3000 || i < len(parts)-1 && strings.Count(part, fence)%2 == 1 {
				t.Fatalf("part %d is too long or leaves a code block open: %q", i, part)
			}
		}
		if bare(strings.Join(parts, "")) != bare(message) {
			t.Fatal("the parts do not add up to the message")
		}
	})
}

func TestSplitSaysWhenItStops(t *testing.T) {
	if parts := split(strings.Repeat("word ", 1e5)); len(parts) != maxParts+1 || !strings.Contains(parts[maxParts], "too long") {
		t.Errorf("%d parts", len(parts))
	}
}

func TestPlain(t *testing.T) {
	for markup, want := range map[string]string{
		"a &lt;b&gt; &amp;amp;":                            "a <b> &amp;",
		"edit <http://main.py|main.py>":                    "edit main.py",
		"<https://example.com/?a=1&amp;b=2>":               "https://example.com/?a=1&b=2",
		"<https://example.com|the docs>":                   "the docs (https://example.com)",
		"<mailto:me@example.com|me@example.com> <#C1|dev>": "me@example.com dev",
	} {
		if got := plain(markup); got != want {
			t.Errorf("plain(%q) = %q, want %q", markup, got, want)
		}
	}
}

func FuzzPlainUndoesEscape(f *testing.F) {
	f.Add("<a|b> &lt; &")
	f.Fuzz(func(t *testing.T, typed string) {
		if got := plain(escape(typed)); got != typed {
			t.Errorf("got %q", got)
		}
	})
}
