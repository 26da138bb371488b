package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestSentencesEndOnlyAtRealStops(t *testing.T) {
	for _, want := range [][]string{
		{"It fails in v1.2.3, e.g. on a.go.", "Why?", "Nobody knows"},
		{"Run `make a. b` (it is slow. Wait) first.", "**Then stop.**", "Done!"},
		{"**2. Cache it** for now.", "It is cheap."},
		{"原因はキャッシュです。", "「直した。」と言いました。", "本当？"},
		{"因为超时。", "所以重试！"},
	} {
		var got []string
		for _, s := range Sentences(strings.Join(want, " ")) {
			got = append(got, s.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinesAreToldApart(t *testing.T) {
	got := Sentences("## Cause\r\n\r\n**Fix:**\n  2. One. Two.\n> - quoted\n---\n| a | b |\n|---|---|\n````md\n```\n# code\n````\n$ make -j4 test\nsrc/a.go:12:3: x[i] = {y}")
	want := []Sentence{
		{Text: "Cause", Kind: Heading},
		{Text: "Fix:", Kind: Heading, Line: 2},
		{Text: "One.", Line: 3, Marker: "2.", Indent: 2},
		{Text: "Two.", Line: 3, Indent: 2},
		{Text: "quoted", Line: 4, Marker: "-", Quoted: true},
		{Text: "| a | b |", Kind: Row, Line: 6},
		{Text: "```", Kind: Code, Line: 9},
		{Text: "# code", Kind: Code, Line: 10},
		{Text: "$ make -j4 test", Kind: Noise, Line: 12},
		{Text: "src/a.go:12:3: x[i] = {y}", Kind: Noise, Line: 13},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%+v, want\n%+v", got, want)
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Fix api/rate_limit.go":      "fix api rate_limit rate limit go",
		"newHTTPServer URLs __x__":   "newhttpserver new http server urls x",
		"認証エラーをRedisで":               "認証 証エ エラ ラー ーを redis で",
		"Größe ДАННЫХ 로그인을 ⚠️ don't": "größe данных 로그인을 don t",
	} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestWeigh(t *testing.T) {
	for want, prompts := range map[Weight][]string{
		CarryOn:    {"continue", "ok, go on", "続けてください", "继续", "/takeover 1a2b", "Bitte weiter"},
		Assent:     {"yes", "ok thanks", "はい"},
		Request:    {"add a continue button", "Fix the login", "/review"},
		Constraint: {"Don't use Redis", "no, the other one", "本番には触らないで"},
	} {
		for _, prompt := range prompts {
			if got := Weigh(prompt); got != want {
				t.Errorf("%q weighs %d, want %d", prompt, got, want)
			}
		}
	}
}

func FuzzSentencesAreTakenInOrder(f *testing.F) {
	f.Add("# T\n1. a. b?\n```\nc\n```\n> 日本語。「x」 (y. z) **b.** `c. d`\n|a|b|\n- \xff_aB")
	f.Fuzz(func(t *testing.T, text string) {
		rest := text
		for _, s := range Sentences(text) {
			var found bool
			if _, rest, found = strings.Cut(rest, s.Text); !found || s.Text == "" {
				t.Fatalf("%q is not next in %q", s.Text, text)
			}
		}
		if slices.Contains(Words(text), "") {
			t.Fatalf("%q has an empty word", text)
		}
	})
}
