package handover

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"takeover/internal/testhome"
)

const (
	newer = "---\ncreated: 2025-01-07T15:30:00Z\nread: false\nsession_id: new\n---\n\n# Session Handover - new\n\n- 🔴 直す\n"
	older = "---\ncreated: 2025-01-06T15:30:00Z\nread: true\nsession_id: old\n---\n\n# Session Handover - old\n"
	clean = newer + "\n" + older
)

func parse(t testing.TB, content string) *Document {
	t.Helper()
	d, err := Parse(content)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func sessions(d *Document) string {
	var ids []string
	for entry := range d.All() {
		ids = append(ids, entry.SessionID)
	}
	return strings.Join(ids, " ")
}

func changed(t testing.TB, c *Change) string {
	t.Helper()
	parts, err := c.Parts()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(parts, "")
}

func markAllRead(t testing.TB, d *Document) string {
	t.Helper()
	change := d.Change()
	for entry := range d.Unread() {
		change.Mark(entry, true)
	}
	return changed(t, change)
}

func utf16(order unicode.Endianness) func(string) string {
	return func(s string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	}
}

func replacing(old, with string) func(string) string {
	return func(s string) string { return strings.ReplaceAll(s, old, with) }
}

// However the file was saved, it gives the same entries, and marking it gives
// the marked clean file saved in the same way.
func TestSavedForms(t *testing.T) {
	want := slices.Collect(parse(t, clean).All())
	for name, save := range map[string]func(string) string{
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"UTF-16 little":    utf16(unicode.LittleEndian),
		"UTF-16 big":       utf16(unicode.BigEndian),
		"CRLF":             replacing("\n", "\r\n"),
		"CR":               replacing("\n", "\r"),
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"title on top":     func(s string) string { return "# Handovers\n\nNewest first.\n\n" + s },
		"blank lines":      strings.NewReplacer("---\ncreated", "---\n\ncreated", "\n---\n\n#", "\n\n---\n\n#").Replace,
		"spaces after":     replacing("---\n", "---  \n"),
		"key case":         strings.NewReplacer("created", "Created", "read", "READ", "session_id", "Session_ID").Replace,
		"two spaces":       replacing("read: ", "read:  "),
		"comment":          replacing("e\nsession_id", "e # set by the hook\n# who\nsession_id"),
		"quotes":           strings.NewReplacer(": false", `: "false"`, ": true", `: "true"`).Replace,
		"key order": func(s string) string {
			return strings.Replace(strings.Replace(s, "session_id: new\n", "", 1), "---\n", "---\nsession_id: new\n", 1)
		},
		"unknown keys": replacing("session_id", "tags:\n  - a\nsession_id"),
	} {
		t.Run(name, func(t *testing.T) {
			d := parse(t, save(clean))
			got := slices.Collect(d.All())
			if !slices.EqualFunc(got, want, func(a, b Entry) bool {
				return a.ID == b.ID && a.Body == b.Body && a.Read == b.Read && a.Created.Equal(b.Created) && a.SessionID == b.SessionID && a.Problem == ""
			}) {
				t.Errorf("entries are %+v, want %+v", got, want)
			}
			if got, want := markAllRead(t, d), save(strings.Replace(clean, "false", "true", 1)); got != want {
				t.Errorf("marked file is %q, want %q", got, want)
			}
		})
	}
}

func TestSpellingsOfUnread(t *testing.T) {
	for flag, marked := range map[string]string{
		"read: False\n": "read: true\n", "read: no\n": "read: true\n", "read: 'OFF' # x\n": "read: 'true' # x\n",
		"read:\n": "read: true\n", "read: false\nread: true\n": "read: true\nread: true\n", "": "read: true\n",
	} {
		file := func(flag string) string { return "---\n" + flag + "created: 2025-01-07\nsession_id: s\n---\nbody\n" }
		if got := markAllRead(t, parse(t, file(flag))); got != file(marked) {
			t.Errorf("%q was marked as %q", flag, got)
		}
	}
}

func TestWhereEntriesBegin(t *testing.T) {
	const sample = "---\ncreated: 2020-01-01\nread: false\nsession_id: sample\n---\n"
	for name, c := range map[string]struct{ content, want string }{
		"rules in the body":           {newer + "\n---\n\n## Next\n\n---\nNote: text\n---\n\n---\n" + older, "new old"},
		"prose that says read":        {newer + "\n---\nRead: the manual first\n---\n" + older, "new old"},
		"sample in a fence":           {newer + "```yaml\n" + sample + "```\n" + older, "new old"},
		"two samples in a fence":      {newer + "```\n" + sample + sample + "```\n" + older, "new old"},
		"sample in tildes":            {newer + "~~~\n```\n" + sample + "~~~\n" + older, "new old"},
		"sample in nested fences":     {newer + "```markdown\n" + sample + "```sh\nls\n```\n```\n" + older, "new old"},
		"sample, then unclosed fence": {newer + "```\n" + sample + "```\n```go\n" + older, "new old"},
		"unclosed fence":              {newer + "```go\ncode\n" + older, "new old"},
		"unclosed, then labelled":     {newer + "```\ncode\n" + older + "```sh\nls\n```\n" + newer, "new old new"},
		"unclosed, then bare":         {newer + "```\ncode\n" + older + "```\nls\n```\n" + newer, "new old new"},
		"two files joined":            {newer + "\ufeff" + older, "new old"},
		"last header unclosed":        {newer + "\n---\n\ncreated: 2025-01-01\nread: true\nsession_id: cut", "new cut"},
		"header runs into its body":   {"---\nread: false\nsession_id: cut\n\n# Title\n\ntext\n\n" + older, "cut old"},
		"header runs into the next":   {"---\nread: false\nsession_id: cut\n" + older, "cut old"},
		"another program's":           {"---\ntitle: Notes\ncreated: 2025-01-01\n---\ntext\n", ""},
	} {
		if got := sessions(parse(t, c.content)); got != c.want {
			t.Errorf("%s: the entries are %q, want %q", name, got, c.want)
		}
	}
}

func TestBrokenEntryNamesItsLineAndHidesNoOther(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"read: true", "read: maybe", `line 13: read is "maybe"`},
		{"session_id: old", "session_id: a: b", "line 14: the front matter is not valid YAML"},
		{"session_id: old", "oops\nsession_id: old", "line 14: the front matter is not valid YAML"},
		{"2025-01-06T15:30:00Z", "01/02/2025", "line 12: the date \"01/02/2025\" could have its day or its month first"},
		{"session_id: old", "session_id: caf\xe9", "line 14: the text is not UTF-8"},
		{"2025-01-06T15:30:00Z", "soon", `line 12: "soon" is not a date`},
	} {
		entries := slices.Collect(parse(t, strings.Replace(clean, c.old, c.with, 1)+"\n"+newer).All())
		if len(entries) != 3 || !strings.HasPrefix(entries[1].Problem, c.want) || entries[1].Body != "# Session Handover - old" {
			t.Errorf("with %q the entries are %+v, want the second to say %q", c.with, entries, c.want)
		}
	}
}

func TestTypoCostsNoOtherKey(t *testing.T) {
	entries := slices.Collect(parse(t, "---\nread: false\ntitle: a: b\nbranch: topic\n---\n").All())
	if entries[0].Branch != "topic" || entries[0].Problem == "" {
		t.Errorf("the entry is %+v", entries[0])
	}
}

func TestDraftInAnotherEncodingIsRefused(t *testing.T) {
	if _, err := ReadDraft(strings.NewReader("title\n\x88\xf8\x82\xab")); err == nil || !strings.HasPrefix(err.Error(), "line 2: the text is not UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestMergeConflict(t *testing.T) {
	// Git shares the lines that the two new entries have in common.
	const conflicted = "---\n<<<<<<< HEAD\ncreated: 2025-02-01\nread: false\nsession_id: ours\n=======\ncreated: 2025-02-02\nread: false\nsession_id: theirs\n>>>>>>> topic\n" +
		"---\n\n## Session Summary\n<<<<<<< HEAD\nour work\n||||||| base\nnone\n=======\ntheir work\n>>>>>>> topic\n\n" + older
	d := parse(t, conflicted)
	entries := slices.Collect(d.All())
	if sessions(d) != "ours theirs old" || entries[0].Body != "## Session Summary\nour work" || entries[1].Body != "## Session Summary\ntheir work" {
		t.Fatalf("entries are %+v", entries)
	}
	if got := d.Damage(); len(got) != 1 || !strings.HasPrefix(got[0], "line 2: a git conflict") {
		t.Errorf("damage is %q", got)
	}
	if got, want := markAllRead(t, d), strings.ReplaceAll(conflicted, "false", "true"); got != want {
		t.Errorf("marked file is %q", got)
	}
	if d.Change().Remove(entries[0]) == nil {
		t.Error("an entry was removed from inside a conflict")
	}
}

func TestQuotedConflictIsText(t *testing.T) {
	const quoted = "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n```"
	d := parse(t, newer+quoted+"\n")
	if entries := slices.Collect(d.All()); len(entries) != 1 || !strings.HasSuffix(entries[0].Body, quoted) || d.Damage() != nil {
		t.Errorf("entries are %+v, damage %q", entries, d.Damage())
	}
}

func TestCopiedEntryGetsItsOwnID(t *testing.T) {
	original := Entry{ID: "0123abcd", SessionID: "a", Body: "first"}.Format()
	entries := slices.Collect(parse(t, strings.Replace(original, "first", "second", 1)+original).All())
	if entries[1].ID != "0123abcd" || entries[0].ID == entries[1].ID {
		t.Errorf("IDs are %s and %s", entries[0].ID, entries[1].ID)
	}
}

func TestDates(t *testing.T) {
	local := time.Date(2025, 1, 17, 15, 30, 0, 0, time.Local)
	utc := time.Date(2025, 1, 17, 15, 30, 0, 0, time.UTC)
	for value, want := range map[string]time.Time{
		"2025-01-18T00:30:00+09:00": utc, "2025-01-18 00:30:00 +0900": utc, "2025-01-18 00:30 JST": utc,
		"2025-01-17 15:30:00 UTC": utc, "2025-01-17t15:30z": utc, "Fri, 17 Jan 2025 15:30:00 GMT": utc, "1737127800": utc,
		"Fri Jan 17 15:30:00 UTC 2025": utc, "Sat Jan 18 00:30:00 2025 +0900": utc,
		"20250117T153000Z": utc, "2025-01-17 15:30": local, "2025/1/17 15:30:00": local, "2025.01.17 15:30": local,
		"17/01/2025 15:30": local, "1/17/2025 3:30 pm": local, "January 17, 2025 at 3:30 PM": local, "2025年1月17日 15時30分": local,
		"2025-01-17": time.Date(2025, 1, 17, 0, 0, 0, 0, time.Local),
	} {
		if got, err := ParseDate(value); err != nil || !got.Equal(want) {
			t.Errorf("%q gave %v, %v; want %v", value, got, err, want)
		}
	}
}

func TestTitle(t *testing.T) {
	for body, want := range map[string]string{
		"# Session Handover - Fix the parser":                                                   "Fix the parser",
		"# Session Handover - session_20250107\n\n## Session Summary\n- **Goal:** ship the app": "ship the app",
		"#\u00a0Session\u00a0Handover\u00a0- pasted":                                            "pasted",
		"# Session Handover\n\n## What Was Done\n- Retry budget":                                "Retry budget",
		"# 引き継ぎ\ntext":                                                                          "引き継ぎ", "## Current Tasks\n": "Untitled",
	} {
		if got := Title(body); got != want {
			t.Errorf("the title of %q is %q, want %q", body, got, want)
		}
	}
}

func TestOtherPeoplesFilesStayWhole(t *testing.T) {
	for _, path := range testhome.Samples(t, "real/handovers/*.md") {
		original, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		d := parse(t, string(original))
		before := slices.Collect(d.All())
		if len(before) != 1 || !before[0].Plain || before[0].Body != strings.TrimSpace(string(original)) {
			t.Errorf("%s is not read as one plain text", path)
			continue
		}
		change := d.Change()
		change.Add(Entry{ID: NewID(), Body: "new"}, time.Now())
		written := changed(t, change)
		after := slices.Collect(parse(t, written).All())
		if !bytes.HasSuffix([]byte(written), original) || len(after) != 2 || !after[1].Read || after[1].ID != before[0].ID {
			t.Errorf("%s was not kept as a read entry", path)
		}
	}
}

// Later releases must open this sample of the format, whole.
func TestStoredFormat(t *testing.T) {
	file, err := Load("testdata/format-1.md")
	if err != nil {
		t.Fatal(err)
	}
	got, _ := file.Find("3fa9c1d2")
	if !got.Created.Equal(time.Date(2027, 1, 2, 9, 30, 0, 250e6, time.UTC)) || got.Read || got.SessionID != "5d1c" || got.Branch != "fix/parser" ||
		got.Commit != "123456789012" || !slices.Equal(got.Files, []string{"a b.go", "c.go"}) || got.Outcome != Unfinished ||
		got.Extra != "owner: kim\n" || got.Body != "# Session Handover - Sample\n\n- 🔴 直す" {
		t.Errorf("the entry is %+v", got)
	}
}
