package handover

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestFlagIsReadAndMarkedAsYAMLHasIt(t *testing.T) {
	for flag, marked := range map[string]string{
		"read:\n  false\n": "read:\n  true\n", "read: # soon\n\n  no # x\n": "read: # soon\n\n  true # x\n", "read: !!bool false\n": "read: !!bool true\n",
		"read: >-\n  false\n": "read: >-\n  true\n", "a: &x no\nread: *x\n": "a: &x no\nread: true\n", "read: \"\"\n": "read: true\n",
		"read: “false”\n": "read: “true”\n", "read:false\n": "read:true\n", "read: # x\n": "read: true # x\n", "read:\n  - no\n": "read: true\n",
		"read: \"false\n": "read: true\n", "read: true\n  or not\n": "read: true\n", "a: b: c\nread:\n  false\n": "a: b: c\nread:\n  true\n",
		"note: |\n  ---\n  read: true\nread: false\n": "note: |\n  ---\n  read: true\nread: true\n",
		"note: \"a\u2028 b\"\nread: off\n":            "note: \"a\u2028 b\"\nread: true\n",
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			file := func(flag string) string {
				return strings.ReplaceAll("---\ncreated: 2025-01-07\n"+flag+"session_id: s\n---\nbody\n", "\n", ending)
			}
			if got := markAllRead(t, parse(t, file(flag))); got != file(marked) || !isAllRead(parse(t, got)) {
				t.Errorf("%q was marked as %q", flag, got)
			}
		}
	}
}

func TestSkippedHeaderIsOneThatYAMLCallsRead(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"read: true", "read: true", "read: false", "Read: no", "read:", "  true", "  x: y", "", "# c", "created: 2025-01-01", "a: \"b", "c: d\"", "e: [", "f: ]", "g: |", "oops", "- h",
	})
	rapid.Check(t, func(rt *rapid.T) {
		content := "---\n" + strings.Join(rapid.SliceOfN(line, 1, 5).Draw(rt, "keys"), "\n") + "\nsession_id: s\n---\n"
		for _, s := range parse(t, content).spans {
			if s.header != nil && s.isRead() != s.frontMatter().Read {
				rt.Fatalf("the scan and YAML disagree on %q", content)
			}
		}
		checkEdits(rt, []byte(content))
	})
}

func TestFileWithNothingUnreadIsNotDecoded(t *testing.T) {
	d := parse(t, strings.Repeat(sampleEntry(true).Format(), 3))
	if !isAllRead(d) || len(d.spans) != 3 || slices.ContainsFunc(d.spans, func(s *span) bool { return s.front != nil }) {
		t.Errorf("the entries are %+v", d.spans)
	}
}

func sampleEntry(read bool) Entry {
	return Entry{
		ID: NewID(), Created: time.Date(2027, 1, 2, 9, 30, 0, 250e6, time.UTC), Read: read, SessionID: "5d1c", Branch: "fix/parser", Commit: "1234e5678901",
		Folder: "services/my api", Agent: "codex", Files: []string{"README.md"}, Extra: "owner: kim\n",
		Body: "# Session Handover - Sample\n\n```\n$ head notes\n" + older + "\n```\nend",
	}
}

func TestFormattedEntryComesBackAsADraft(t *testing.T) {
	want := sampleEntry(true)
	got, err := ReadDraft(strings.NewReader(want.Format()))
	if want.ID, want.Read = "", false; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestFolderStaysInsideTheRoot(t *testing.T) {
	for folder, want := range map[string]string{"./api/": "api", ".": "", "../other": "", "/etc": ""} {
		if got := slices.Collect(parse(t, "---\nread: false\ntakeover_folder: "+folder+"\n---\n").All())[0].Folder; got != want {
			t.Errorf("%q gave %q", folder, got)
		}
	}
}

func TestTwoEntriesWithOpenFencesAreBothRead(t *testing.T) {
	for _, fences := range [][2]string{
		{"```\nmake test\n\n", "```\nmake lint\n"}, {"```sh\nmake test\n", "\n```\n# lint\n\n" + older}, {"~~~\n\n", "Run:\n~~~\n"},
	} {
		d := parse(t, older+fences[0]+newer+fences[1])
		if unread := slices.Collect(d.Unread()); len(unread) != 1 || unread[0].SessionID != "new" || !slices.Contains(d.Damage(), "line 8: this code fence is never closed") {
			t.Errorf("with %q, %+v is unread and the damage is %q", fences, unread, d.Damage())
		}
	}
}

func TestEntryQuotedAfterACommandStaysQuoted(t *testing.T) {
	for _, quotation := range []string{"```\n$ cat HANDOVER.md\n" + newer + "```\nSo it is.\n", "```\n$ head notes\n" + newer + "```\n\nSo it is.\n"} {
		if d := parse(t, older+quotation); sessions(d) != "old" || d.Damage() != nil {
			t.Errorf("%q gave the entries %q and the damage %q", quotation, sessions(d), d.Damage())
		}
	}
}

func TestOtherProgramsFrontMatterIsNoTitle(t *testing.T) {
	for body, want := range map[string]string{
		"---\ndate: 2025-01-01\ntags: [a]\n---\n\n# Importer": "Importer", "---\ntitle: \"Importer\"\n---\ntext": "Importer",
		"---\na: b: c\n---\nImporter": "Importer", "+++\ndate = 1\n+++\nImporter": "Importer", "---\n# Importer\n---\ntext": "Importer",
	} {
		if got := Title(body); got != want {
			t.Errorf("the title of %q is %q", body, got)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	root, want := t.TempDir(), []string{".handoff.md", "HANDOFF.md", "Session_Handover-0412.MD", "hand-off.txt", "引き継ぎ.md"}
	for _, name := range append([]string{FileName, "README.md", "handoff.go", "handover-format.md", "handovers.md", ".HANDOVER.md.tmp"}, want...) {
		if err := os.WriteFile(filepath.Join(root, name), []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := OtherFiles(root); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkLoad(b *testing.B) {
	for name, c := range map[string]struct{ entries, unread int }{"20 read": {20, 0}, "1000 read": {1000, 0}, "1 of 20 unread": {20, 1}, "1 of 1000 unread": {1000, 1}} {
		var content strings.Builder
		for i := range c.entries {
			entry := sampleEntry(i >= c.unread)
			entry.Body = strings.Repeat("## Section\n\n- a line of a handover that names `some/file.go`\n  and goes on\n\n```sh\nmake test\n```\n\n---\n\n", 60)
			content.WriteString(entry.Format())
		}
		path := filepath.Join(b.TempDir(), FileName)
		if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if file, err := Load(path); err != nil || len(slices.Collect(file.Unread())) != c.unread {
					b.Fatal("the unread entries were not found:", err)
				}
			}
		})
	}
}

func isAllRead(d *Document) bool {
	return !slices.ContainsFunc(d.spans, func(s *span) bool { return !s.isRead() })
}
