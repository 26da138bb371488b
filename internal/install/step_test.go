package install

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"unicode/utf8"

	"takeover/internal/install/jsonedit"
	"takeover/internal/testhome"
	"takeover/internal/text"
)

var currentClient = client{version: version{2, 1, 328}}

// roundTrip holds a settings edit to its promises: it is complete, idempotent,
// only inserts, and is undone to the byte. It reports whether the file was accepted.
func roundTrip(t *testing.T, p part, before []byte) bool {
	t.Helper()
	add, remove := step{part: p}, step{part: p, undo: true}
	added, err := add.rewrite(before, nil)
	if err != nil {
		return false
	}
	installed := added.after
	was, now := mustParse(t, before), mustParse(t, installed)
	if !p.present(now) && !bytes.Equal(installed, before) {
		t.Fatalf("changed without installing:\n%s", installed)
	}
	if again, err := add.rewrite(installed, before); err != nil || !bytes.Equal(again.after, installed) {
		t.Fatalf("a second install gave %v:\n%s\nafter:\n%s", err, again.after, installed)
	}
	removed, err := remove.rewrite(installed, before)
	if err != nil {
		t.Fatal(err)
	}
	restored := removed.after
	if p.present(was) {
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
	decoded, _ := text.Decode(data)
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

func FuzzSettingsEdit(f *testing.F) {
	for _, seed := range []string{
		"", " \n", "{}", "{ }\n", "\ufeff{}", "\xff\xfe{\x00}\x00", `{"hooks":null,"permissions":{"allow":[ ]}}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t]\r\n\t}\r\n}",
		`{"hooks":{"Stop":[{"matcher":"","hooks":[{"type":"command","command":"say done"}]},{"hooks":[]},7]} , "model":"opus"}`,
		`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"takeover hook"},{"command":"a"}]}]}}`,
		`{"permissions":{"allow":["Bash(takeover show:*)"]},"hooks":1,"hooks":{}}`,
		`{"mcpServers":{"a":{"command":"b"}},"projects":{"/p":{"mcpServers":{}}}}`,
		`{"mcpServers":{"takeover":{"command":"takeover","args":["mcp"]}}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		before = append([]byte{}, before...) // nil would mean that there is no file
		roundTrip(t, hookSettings{"/opt/takeover", currentClient}, before)
		roundTrip(t, hookSettings{"/it's here/takeover", client{version: version{2, 0, 0}}}, before)
		roundTrip(t, mcpEntry{program: "/opt/takeover"}, before)
		roundTrip(t, mcpEntry{program: "/opt/takeover", project: "/p"}, before)
	})
}

func TestRealSettings(t *testing.T) {
	for _, path := range testhome.Samples(t, "real/settings/*.json") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !roundTrip(t, hookSettings{"/opt/takeover", currentClient}, data) {
			t.Errorf("%s was refused", path)
		}
	}
}

func FuzzShellForm(f *testing.F) {
	for _, dir := range []string{"/usr/bin", "/a b", "/it's", `C:/Program Files`, "/$HOME;`x`", "/日本語", "/a\nb"} {
		f.Add(dir)
	}
	f.Fuzz(func(t *testing.T, dir string) {
		if !utf8.ValidString(dir) {
			t.Skip("JSON cannot hold this path")
		}
		program := dir + "/takeover"
		if handler := Hooks()[0].handler(program, client{}); handler.program() != program {
			t.Errorf("%q is read back as %q", handler.Command, handler.program())
		}
	})
}

func TestOtherPeoplesHooksAreNotOurs(t *testing.T) {
	for _, command := range []string{
		"~/.claude/hooks/takeover.sh", "takeover.sh hook", "my-takeover hook", "takeover show", "takeover hook | tee log",
		"true;/bin/takeover hook", "echo takeover hook", "'takeover hook", "",
	} {
		if program := (Handler{Command: command}).program(); program != "" {
			t.Errorf("%q was taken for ours, running %q", command, program)
		}
	}
}
