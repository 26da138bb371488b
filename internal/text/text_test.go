package text

import (
	"testing"
	"time"
)

func TestClipCountsUTF16(t *testing.T) {
	for _, c := range []struct {
		s     string
		limit int
		want  string
	}{{"abc", 3, "abc"}, {"abcd", 3, "ab…"}, {"😀😀", 4, "😀😀"}, {"😀😀", 3, "😀…"}, {"😀😀", 2, "…"}, {"日本語", 2, "日…"}, {"a", 0, ""}} {
		if got := Clip(c.s, c.limit); got != c.want {
			t.Errorf("Clip(%q, %d) = %q, want %q", c.s, c.limit, got, c.want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for s, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m":     "red",
		"a\x1b]52;c;x\a\r\b\u009b": "a]52;c;x",
		"\u202eevil\xff\x7f":       "evil\ufffd",
		"👩‍💻 日本語\tC:\\new\n…":      "👩‍💻 日本語\tC:\\new\n…",
	} {
		if got := Printable(s); got != want {
			t.Errorf("Printable(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestAge(t *testing.T) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	for ago, want := range map[time.Duration]string{
		time.Second: "just now", 90 * time.Second: "1 minute ago", 30 * time.Hour: "30 hours ago",
		72 * time.Hour: "3 days ago", -time.Hour: "dated 2027-01-02 13:00",
	} {
		if got := Age(now.Add(-ago), now); got != want {
			t.Errorf("%v ago is %q, want %q", ago, got, want)
		}
	}
}

func TestExcerpt(t *testing.T) {
	for _, c := range []struct{ phrase, s, want string }{
		{"parser", "one\nİİ the  PARSER broke\nthree", "İİ the PARSER broke"},
		{"認証", "まず\n認証を直す", "認証を直す"},
		{"éclair", "İİ\nun ÉCLAIR", "un ÉCLAIR"},
		{"absent", "text", ""},
	} {
		if got := NewPhrase(c.phrase).Excerpt(c.s); got != c.want {
			t.Errorf("%q in %q gave %q, want %q", c.phrase, c.s, got, c.want)
		}
	}
}
