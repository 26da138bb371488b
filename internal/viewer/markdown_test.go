package viewer

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestRender(t *testing.T) {
	const newTab = ` target="_blank" rel="noopener noreferrer"`
	for markdown, want := range map[string]string{
		"<div>\n<b>x</b>\n</div>":               "<p>&lt;div&gt;<br>\n&lt;b&gt;x&lt;/b&gt;<br>\n&lt;/div&gt;</p>",
		"a <!-- note --> Vec<T>":                "<p>a &lt;!-- note --&gt; Vec&lt;T&gt;</p>",
		"[a](https://example.com/)":             `<p><a href="https://example.com/"` + newTab + ">a</a></p>",
		"see https://example.com/x":             `<p>see <a href="https://example.com/x"` + newTab + ">https://example.com/x</a></p>",
		"![a plan](https://example.com/p.png)":  `<p><a href="https://example.com/p.png"` + newTab + ">image: a plan</a></p>",
		"![a plan](p.png)":                      "<p>image: a plan (p.png)</p>",
		"[**a**](javascript:x)":                 "<p><strong>a</strong> (javascript:x)</p>",
		"<javascript:x>":                        "<p>javascript:x</p>",
		"[cart.go](/src/cart.go:12)":            "<p>cart.go (/src/cart.go:12)</p>",
		"- 🔴 a\n- **🟡** b\n  - 🟢 c":             "<ul>\n<li class=\"critical\">🔴 a</li>\n<li class=\"important\"><strong>🟡</strong> b\n<ul>\n<li class=\"info\">🟢 c</li>\n</ul>\n</li>\n</ul>",
		"## 🔵 Links":                            `<h2 class="reference">🔵 Links</h2>`,
		"`🔴` is the mark, ~5 or ~6 times a day": "<p><code>🔴</code> is the mark, ~5 or ~6 times a day</p>",
	} {
		if got := strings.TrimSpace(render(markdown)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", markdown, got, want)
		}
	}
}

func TestASmallTextCannotBecomeAHugePage(t *testing.T) {
	for _, markdown := range []string{
		strings.Repeat("|a", 1000) + "|\n" + strings.Repeat("|-", 1000) + "|\n" + strings.Repeat("<a\n", 1000),
		"[a]: https://example.com/" + strings.Repeat("a", 5000) + "\n" + strings.Repeat("[a] ", 1000),
	} {
		if html := render(markdown); len(html) > 3*len(markdown) || strings.Contains(html, "<a\n") {
			t.Errorf("%d bytes became %d, beginning %.40q", len(markdown), len(html), html)
		}
	}
}

func FuzzRenderMakesOnlyHarmlessTags(f *testing.F) {
	for _, seed := range []string{
		"<script>x</script>", "[![a](b)](https://example.com \"t\")", "[a][r]\n\n[r]: data:text/html,x", "|a|\n|-:|\n|🔴|", "- [x] www.example.com a@example.com", "```\"go\n<", "3. a",
	} {
		f.Add(seed)
	}
	harmless := regexp.MustCompile(`</?(p|br|hr|h[1-6]|ul|ol|li|em|strong|code|pre|blockquote|table|thead|tbody|tr|th|td|a|input)` +
		`( (class|title|align|start|target|rel|checked|disabled)="[^"<>]*"| type="checkbox"| href="(?i:https?)://[^"<>]*")*>`)
	f.Fuzz(func(t *testing.T, markdown string) {
		if html := render(markdown); strings.Contains(harmless.ReplaceAllString(html, ""), "<") {
			t.Errorf("%q became %q", markdown, html)
		}
	})
}

func TestCutLosesNothingAndBoundsEachPiece(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var whole strings.Builder
		for range rapid.IntRange(0, 6).Draw(t, "runs") {
			unit := rapid.SampledFrom([]string{"word ", "語", "a line\n", "a paragraph\n\n", "\r\n", "  indented\n\n"}).Draw(t, "unit")
			whole.WriteString(strings.Repeat(unit, rapid.IntRange(0, 12000).Draw(t, "times")))
		}
		pieces := cut(whole.String())
		if strings.Join(pieces, "") != whole.String() {
			t.Fatal("the pieces are not the text")
		}
		for _, piece := range pieces {
			if len(piece) > maxPieceBytes || !utf8.ValidString(piece) {
				t.Fatalf("a piece has %d bytes, or half a character", len(piece))
			}
		}
	})
}

func TestCodeThatIsCutStaysCode(t *testing.T) {
	pieces := cut("```\n" + strings.Repeat("# a comment\n\n", 6000) + "```\n\n# After")
	for _, piece := range pieces {
		if html := render(piece); !strings.HasPrefix(html, "<pre>") || strings.Contains(html, "<h1>a comment") {
			t.Fatalf("a piece begins %.40q", html)
		}
	}
	if len(pieces) < 2 || !strings.Contains(render(pieces[len(pieces)-1]), "<h1>After") {
		t.Errorf("%d pieces, and the last has no heading", len(pieces))
	}
}
