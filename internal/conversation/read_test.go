package conversation_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"takeover/internal/agent/claude"
	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/conversation"
	ct "takeover/internal/conversation/conversationtest"
)

const inCwd = claudetest.Cwd + "/"

func format() conversation.Format { return claude.New().Logs }

func asked() *claudetest.Log { return new(claudetest.Log).User("a") }

func generated(t testing.TB, size int64) string {
	var log bytes.Buffer
	if err := claudetest.Write(&log, size, 1); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

func TestOutcomeOfACommand(t *testing.T) {
	for _, test := range []struct {
		command string
		exit    int
		output  string
		want    conversation.Outcome
	}{
		{"grep -rn TODO src", 1, "", conversation.NoMatch},
		{"make && grep y out", 1, "cc -o out out.c", conversation.NoMatch},
		{"make && grep y out", 1, "out.c:3:1: error: no", conversation.Failed},
		{"go test ./... | grep FAIL", 1, "", conversation.NoMatch},
		{"go test ./... | tail", 0, "--- FAIL: TestX\nFAIL", conversation.Failed},
		{"pytest | tail -1", 0, "=== 2 failed, 9 passed in 1s ===", conversation.Failed},
		{"python train.py 2>&1 | tail", 0, "Traceback (most recent call last):", conversation.Failed},
		{"./client | tail", 0, "error: no such user", conversation.Passed},
		{"./client | grep y", 1, "error: no such user", conversation.Failed},
		{"docker logs api | tail", 0, "Traceback (most recent call last):", conversation.Passed},
		{"npm test | tail", 0, "✓ retries after 3 failed logins", conversation.Passed},
		{"npm test", 0, "Command running in background with ID: b1.", conversation.Pending},
	} {
		if got := ct.Read(t, format(), asked().Bash(test.command, test.exit, test.output).File(t)).Events[1].Outcome; got != test.want {
			t.Errorf("%s with %q: got %q", test.command, test.output, got)
		}
	}
}

func TestOnlyTellingLinesAreKept(t *testing.T) {
	noise := strings.Repeat("ok  \tpkg/a\t0.1s\nINFO starting up\n", 300)
	log := asked().Bash("go test", 1, noise+"\x1b[31m--- FAIL: TestAdd\x1b[0m\n    add_test.go:9: got -1\n"+noise).
		Bash("pytest", 0, noise+"9 passed\n").Bash("takeover show 1", 1, "error: old words").Bash("cat > a.txt <<'EOF'\ncontents\nEOF", 0, "")
	ct.Expect(t, ct.Told(ct.Read(t, format(), log.File(t)), conversation.Command), "command failed go test --- FAIL: TestAdd\nadd_test.go:9: got -1",
		"command pytest 9 passed", "command failed takeover show 1", "command cat > a.txt <<'EOF'\n[…]\nEOF")
}

func TestCommitsAndFilesOfCommands(t *testing.T) {
	log := asked().Bash(`git commit -m "First"`, 0, "[main (root-commit) 1a2b3c4] First").Bash(`git commit -qm "No"`, 1, "lint failed").
		Bash(`git commit -m Typo`, 0, "[main 2222222] Typo").Bash(`git commit --amend -m Second`, 0, "[main 3333333] Second").
		Bash("git commit -q -C 1a2b3c4\ngit commit -q -m \"$(cat <<'EOF'\nSay \"it\n\nBody\nEOF\n)\"", 0, "").
		Bash("cd /tmp/x && git init -q && git commit -qm probe", 0, "").Bash("git log", 0, "[main 4444444] Old").
		Bash("cd web && rm -f a.ts *.log /tmp/x && git mv b.ts lib/", 0, "").Bash("rm kept", 1, "denied")
	ct.Expect(t, ct.Told(ct.Read(t, format(), log.File(t)), conversation.Commit, conversation.Edit), "commit 1a2b3c4 First", "commit 3333333 Second",
		`commit Say "it`, "edit deleted "+inCwd+"web/a.ts", "edit deleted "+inCwd+"web/b.ts", "edit created "+inCwd+"web/lib/b.ts")
}

func TestSpellingsOfALog(t *testing.T) {
	log := asked().Reply("日本語").String()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log) // it is valid
	for _, spelt := range []string{"\uFEFF" + log, strings.ReplaceAll(log, "\n", "\r\n\r\n"), strings.TrimSpace(log), "A title\n" + log, wide, log + `{"type":"user","message":{"content":"ha`} {
		ct.Expect(t, ct.Told(ct.Read(t, format(), ct.Save(t, spelt))), "prompt a", "reply 日本語")
	}
}

func TestAHugePromptKeepsItsEnds(t *testing.T) {
	got := ct.Read(t, format(), asked().User("start "+strings.Repeat("\"x\"\n", 2<<20)+" end").File(t)).Events[1].Text
	if !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") || len(got) > 64<<10 {
		t.Errorf("kept %d bytes: %.20q", len(got), got)
	}
}

func TestALongRecordKeepsItsPromptsAndItsEnd(t *testing.T) {
	log := asked().Edit("x.go")
	for range 150 {
		log.Reply(strings.Repeat("word ", 10_000)).User("more")
	}
	record := ct.Read(t, format(), log.Reply("last").File(t))
	replies := ct.Told(record, conversation.Reply)
	if kept := len(ct.Told(record, conversation.Prompt, conversation.Edit)); kept != 152 || len(replies) > 90 || !slices.Contains(replies, "reply last") {
		t.Errorf("kept %d prompts and edits, and %d replies", kept, len(replies))
	}
}

func TestDialogueIsWholeButForHandovers(t *testing.T) {
	long := strings.Repeat("word ", 300_000) + "end"
	log := new(claudetest.Log).User(long).Think("hm", "").Say("one").Edit("x").Reply("two").
		Context("Stop", "write one").Reply("# Session Handover - x").Slash("handover", "").Reply("Here.").User("b")
	got, err := conversation.Dialogue(format(), log.File(t))
	if got = strings.Replace(got, long, "LONG", 1); err != nil || got != "## User\n\nLONG\n\n## Assistant\n\none\n\ntwo\n\n## User\n\nb\n" {
		t.Errorf("got %.200q, %v", got, err)
	}
}

func BenchmarkUpdate(b *testing.B) {
	log := generated(b, 100<<20)
	path := ct.Save(b, log)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		if _, err := (conversation.Store{Dir: b.TempDir()}).Update(format(), "", path, time.Time{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	store := conversation.Store{Dir: b.TempDir()}
	updated(b, store, ct.Save(b, generated(b, 100<<20)))
	for b.Loop() {
		loaded(b, store)
	}
}
