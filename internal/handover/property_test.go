package handover

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// awkwardText is made of the lines that could be mistaken for structure.
func awkwardText() *rapid.Generator[string] {
	line := rapid.SampledFrom([]string{
		"---", "---", "", "", "```", "```", "```go", "````", "~~~", "  ```", "read: false", "read: true", "created: 2025-01-01", "session_id: x",
		"takeover_id: 0123abcd", "# Session Handover", "## Current Tasks", "- 🔴 文", "prose", "...", "<<<<<<< a", "=======", ">>>>>>> b",
	})
	return rapid.Map(rapid.SliceOfN(line, 0, 30), func(lines []string) string { return strings.Join(lines, "\n") })
}

func TestAddedEntriesReadBack(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		content := ""
		var added []Entry
		for _, body := range rapid.SliceOfN(awkwardText(), 1, 4).Draw(rt, "bodies") {
			entry := Entry{ID: NewID(), SessionID: "s", Body: body}
			change := parse(t, content).Change()
			change.Add(entry, time.Time{})
			content, added = changed(t, change), slices.Insert(added, 0, entry)
		}
		if got := slices.Collect(parse(t, content).All()); !slices.EqualFunc(got, added, sameWords) {
			rt.Fatalf("%q reads back as %+v", content, got)
		}
	})
}

// sameWords allows for the indents and closing fences that keep a body in its entry.
func sameWords(got, added Entry) bool {
	words, want := strings.Fields(got.Body), strings.Fields(added.Body)
	return got.ID == added.ID && !got.Read && len(words) >= len(want) && slices.Equal(words[:len(want)], want) &&
		strings.Trim(strings.Join(words[len(want):], ""), "`~") == ""
}

func TestEditsKeepTheirPromisesOnAnyFile(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) { checkEdits(rt, []byte(awkwardText().Draw(rt, "file"))) })
}

func FuzzDocument(f *testing.F) {
	for _, seed := range []string{clean, "\ufeff# T\r\n" + clean, newer + "```\n" + older, "<<<<<<< a\n" + newer + "=======\n" + older + ">>>>>>> b\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkEdits(t, data) })
}

func checkEdits(t interface{ Fatalf(string, ...any) }, data []byte) {
	d, err := Parse(string(data))
	if err != nil {
		return
	}
	reparse := func(c *Change) *Document {
		parts, err := c.Parts()
		if err != nil {
			t.Fatalf("%v", err)
		}
		d, err := Parse(strings.Join(parts, ""))
		if err != nil {
			t.Fatalf("%v", err)
		}
		return d
	}
	marking := d.Change()
	for entry := range d.Unread() {
		marking.Mark(entry, true)
	}
	for entry := range reparse(marking).Unread() {
		if !entry.Plain && d.conflict < 0 {
			t.Fatalf("%q is still unread after marking %q", entry.Body, data)
		}
	}

	adding := d.Change()
	adding.Add(Entry{ID: "feedc0de", Body: "added"}, time.Time{})
	after := reparse(adding)
	if entry, ok := after.Find("feedc0de"); !ok || entry.Body != "added" {
		t.Fatalf("added to %q, the entry reads back as %+v", data, entry)
	}
	if !strings.HasPrefix(after.text, d.text[:d.top]) || !strings.HasSuffix(after.text, d.text[d.top:]) {
		t.Fatalf("adding to %q changed its text", data)
	}
}
