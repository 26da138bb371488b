package slack

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	api "github.com/slack-go/slack"
)

// shown names each block's kind before its text.
func shown(part string) (texts []string) {
	for _, block := range rendered(part) {
		switch block := block.(type) {
		case *api.MarkdownBlock:
			texts = append(texts, "markdown: "+block.Text)
		case *api.SectionBlock:
			texts = append(texts, "section: "+block.Text.Text)
		}
	}
	return texts
}

func TestProseIsMarkdownAndCodeIsVerbatim(t *testing.T) {
	got := shown("**Done**\n\n| a | b |\n|---|---|\n> quoted\n~~~go\nif a < b && c[0](x) {\n```\n~~~\nSee `Vec<T>`.")
	want := []string{
		"markdown: **Done**\n\n| a | b |\n|---|---|\n> quoted",
		"section: ```\nif a &lt; b &amp;&amp; c[0](x) {\n`\u200b`\u200b`\n```",
		"markdown: See `Vec<T>`.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownNotifiesNobodyAndHidesNoAddress(t *testing.T) {
	for markdown, want := range map[string]string{
		"<!channel> <@U1> @here":                 "&lt;!channel> &lt;@U1> @\u200bhere",
		"<https://a.example|b.example>":          "&lt;https://a.example|b.example>",
		"[`docs`](https://a.example/?a=1&b=(2))": "`docs` (https://a.example/?a=1&b=(2))",
		"![a chart](https://a.example/x.png)":    "a chart (https://a.example/x.png)",
		"[a [b]](https://a.example)":             "[a [b]]\u200b(https://a.example)",
		"[a]\n\n[a]: https://a.example":          "[a]\n\n[a]\u200b: https://a.example",
		"`<!here>` and &lt;":                     "`<\u200b!here>` and &amp;lt;",
	} {
		if got := defuse(markdown); got != want {
			t.Errorf("defuse(%q) = %q, want %q", markdown, got, want)
		}
	}
}

func FuzzRenderedHasNoMentionOrHiddenLink(f *testing.F) {
	f.Add("`<a@here:](x)` <!here>\n```\n<@U1>\n```\n[[a](b)](c)")
	live := regexp.MustCompile(`<[!@#]|<https?:|\]\(|@here`)
	f.Fuzz(func(t *testing.T, part string) {
		for _, block := range shown(part) {
			if strings.HasPrefix(block, "markdown: ") && live.MatchString(block) || strings.HasPrefix(block, "section: ") && strings.Contains(block, "<") {
				t.Errorf("sent %q", block)
			}
		}
	})
}

func TestAReplyWithTooManyBlocksStillArrives(t *testing.T) {
	f := newFixture(t).open()
	reply := strings.Repeat("Run:\n```\nls\n```\n", 30) + "That is all."
	f.bridge.say(place{channel: "C1"}, reply)
	f.posted("", reply)
}
