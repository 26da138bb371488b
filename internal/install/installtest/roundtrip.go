package installtest

import (
	"bytes"
	"slices"
	"testing"
	"unicode/utf8"

	"takeover/internal/install"
	"takeover/internal/install/jsonedit"
	"takeover/internal/text"
)

// RoundTrip holds a settings edit to its promises: it is complete, idempotent,
// only inserts, and is undone to the byte. It reports whether the file was accepted.
func RoundTrip(t *testing.T, p install.Entries, before []byte) bool {
	t.Helper()
	add, remove := install.Step{Part: install.JSON(p)}, install.Step{Part: install.JSON(p), Undo: true}
	added, err := add.Rewrite(before, nil)
	if err != nil {
		return false
	}
	installed := added.After
	was, now := mustParse(t, before), mustParse(t, installed)
	if !p.Present(now) && !bytes.Equal(installed, before) {
		t.Fatalf("changed without installing:\n%s", installed)
	}
	if again, err := add.Rewrite(installed, before); err != nil || !bytes.Equal(again.After, installed) {
		t.Fatalf("a second install gave %v:\n%s\nafter:\n%s", err, again.After, installed)
	}
	removed, err := remove.Rewrite(installed, before)
	if err != nil {
		t.Fatal(err)
	}
	restored := removed.After
	if p.Present(was) {
		mustParse(t, restored)
		return true
	}
	if !bytes.Equal(restored, before) {
		t.Fatalf("uninstall gave\n%q, want\n%q", restored, before)
	}
	if !was.IsEmpty() && !bytes.Contains(before, []byte("null")) && !isSubsequence(withoutSpace(before), withoutSpace(installed)) {
		t.Fatalf("install dropped something from\n%s\nin\n%s", before, installed)
	}
	return true
}

func mustParse(t *testing.T, data []byte) jsonedit.Node {
	t.Helper()
	doc, err := jsonedit.Parse(data)
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	return doc.Root()
}

func withoutSpace(data []byte) []byte {
	decoded, _ := text.Decode(string(data))
	return slices.DeleteFunc([]byte(decoded), func(b byte) bool { return b <= ' ' || b >= utf8.RuneSelf })
}

func isSubsequence(part, whole []byte) bool {
	for _, b := range whole {
		if len(part) > 0 && part[0] == b {
			part = part[1:]
		}
	}
	return len(part) == 0
}
