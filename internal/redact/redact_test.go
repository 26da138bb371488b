package redact

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"takeover/internal/testhome"
)

// checkInvariants holds for any input at all.
func checkInvariants(t interface{ Fatalf(string, ...any) }, s string) {
	clean, count := Text(s)
	if (count == 0) != (clean == s) {
		t.Fatalf("%q became %q, with a count of %d", s, clean, count)
	}
	if again, more := Text(clean); again != clean || more != 0 {
		t.Fatalf("%q became %q, and then %q", s, clean, again)
	}
	rest := s
	for i, part := range strings.Split(clean, markerOpen) {
		if i > 0 {
			part = part[markerLength(markerOpen+part)-min(len(markerOpen), markerLength(markerOpen+part)):]
		}
		var kept bool
		if _, rest, kept = strings.Cut(rest, part); !kept {
			t.Fatalf("%q became %q, which holds new text", s, clean)
		}
	}
}

// fragments are pieces that the rules react to, for joining at random.
func fragments() []string {
	g := newGenerator()
	pieces := []string{
		" ", "\n", "\r\n", `\n`, "=", ":", ": ", "：", `"`, "'", "`", `\`, "@", "/", "-", "_", ".", ";", "&", "(", ")", "**", "は", "\xff", "curl", "mysql",
		"Bearer ", "value", "hunter2", "word", "[REDACTED:token]", armour("BEGIN", "PRIVATE"), armour("END", "PRIVATE"),
		g.text(base62, 16), g.text(base62, 36), g.text(hexadec, 32), g.text(base64ed, 64), g.text(base62, 300),
	}
	pieces = slices.Repeat(pieces, 10)
	for _, g := range slices.Concat(keywordIndex().gates...) {
		pieces = append(pieces, g.keyword)
	}
	for _, place := range slices.Concat(surePlaces, loosePlaces, tokenPlaces, distantPlaces) {
		pieces = append(pieces, strings.Split(place, "§")...)
	}
	return pieces
}

func TestAnyMixKeepsTheInvariants(t *testing.T) {
	mixes := rapid.SliceOfN(rapid.SampledFrom(fragments()), 0, 40)
	rapid.Check(t, func(t *rapid.T) { checkInvariants(t, strings.Join(mixes.Draw(t, "pieces"), "")) })

	g, pieces := newGenerator(), fragments()
	for range 20000 {
		var b strings.Builder
		for range 1 + g.IntN(12) {
			b.WriteString(pieces[g.IntN(len(pieces))])
		}
		checkInvariants(t, b.String())
	}
}

func TestSecretsAreFoundAndCountedAmongOrdinaryText(t *testing.T) {
	g := newGenerator()
	places, ordinary := rapid.SampledFrom(slices.Concat(surePlaces, loosePlaces, tokenPlaces)), rapid.SampledFrom(ordinaryTexts())
	rapid.Check(t, func(t *rapid.T) {
		var text string
		var secrets, kept []string
		for range rapid.IntRange(1, 8).Draw(t, "secrets") {
			secrets, kept = append(secrets, "a1"+g.text(hexadec, 30)+"Zq"), append(kept, ordinary.Draw(t, "ordinary"))
			text += kept[len(kept)-1] + "\n\n- " + strings.Replace(places.Draw(t, "place"), "§", secrets[len(secrets)-1], 1) + "\n\n"
		}
		clean, count := Text(text)
		for i := range secrets {
			if count != len(secrets) || strings.Contains(clean, secrets[i]) || !strings.Contains(clean, kept[i]) {
				t.Fatalf("%q\nbecame %q (%d)", text, clean, count)
			}
		}
	})
}

func TestRealHandoversStay(t *testing.T) {
	for _, path := range testhome.Samples(t, "real/handovers/*.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, count := Text(string(content)); count != 0 {
			t.Errorf("%s: %d false hits", path, count)
		}
	}
}

func FuzzText(f *testing.F) {
	g := newGenerator()
	for _, place := range slices.Concat(surePlaces, loosePlaces, tokenPlaces, distantPlaces) {
		f.Add(strings.Replace(place, "§", g.text(base62, 24), 1))
	}
	for _, piece := range slices.Compact(slices.Sorted(slices.Values(fragments()))) {
		f.Add(piece + g.text(base62, 44))
	}
	f.Add(armour("BEGIN", "PRIVATE") + "\n" + g.text(base64ed, 64) + "\nAA==\n" + armour("END", "PRIVATE"))
	f.Fuzz(func(t *testing.T, s string) { checkInvariants(t, s) })
}

func BenchmarkText(b *testing.B) {
	for _, c := range [][2]string{
		{"English", "The retry loop in `internal/auth/client.go` gives up before the token is refreshed, so we moved the check to the caller and ran the tests again.\n"},
		{"Japanese", "認証まわりのテストを追加した。トークンの期限切れはまだ確認していないので、次のセッションで設定ファイルを見直すこと。\n"},
		{"near misses", strings.Join(ordinaryTexts(), "\n\n")},
		{"secrets", "export API_TOKEN=" + newGenerator().text(base62, 32) + "\n"},
	} {
		b.Run(c[0], func(b *testing.B) { benchmark(b, c[1]) })
	}
}

// BenchmarkHostile repeats what makes a matcher read its whole window and find nothing.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"key=", "password=", "token:", "pass ", "key_", "sk-", "eyJ-", "://a:", " -pabc", " -uxxxxxx curl", "cookie:a=", "cookie:a=b;", "/hook/", "@tcp(", "8Q~", "/MHcCAQEEIxxxxx",
		"| password |\n|-|\n", "a,password\n", "password,", "a,password\nb,Tr0ub4dor3x\n", "curl ", "echo abc|", "password?\n", "password:\n", "password ", "token=${a", "password=(", "<password>", `"password": {`, ":5432:a:b:", "a:1@", "login ", "パスワード", "eyJ", "[REDACTED:key",
		armour("BEGIN", "PRIVATE"), armour("END", "PRIVATE"),
	} {
		b.Run(unit, func(b *testing.B) { benchmark(b, unit) })
	}
}

func benchmark(b *testing.B, unit string) {
	text := strings.Repeat(unit, 1<<20/len(unit))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Text(text)
	}
}
