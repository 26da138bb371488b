package transcript_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/testhome"
	"takeover/internal/transcript"
)

func TestReadTail(t *testing.T) {
	const usage = 3 + 900 + 60000 + 97
	for name, test := range map[string]struct {
		log         *log
		fill        int
		interrupted bool
	}{
		"a reply":            {new(log).User("a").Reply("b"), usage, false},
		"a later result":     {new(log).User("a").View("x", strings.Repeat("x", 400_000)), usage + 100_000, false},
		"an API error":       {new(log).User("a").Reply("b").APIError("429"), usage, false},
		"a subagent":         {new(log).Reply("b").Line(`{"type":"assistant","isSidechain":true,"message":{"usage":{"input_tokens":5}}}`), usage, false},
		"a half-written one": {new(log).Reply("b").Line(`{"type":"assistant","message":{"usage":{"input_tokens":5}`), usage, false},
		"a compaction":       {new(log).Reply("b").Summary("s"), 9000, false},
		"Esc":                {new(log).Say("b").User("[Request interrupted by user]"), usage + 7, true},
		"a refusal":          {new(log).Call("Bash", "{}").Result(rejected, `""`, true), usage + len(rejected)/4, true},
		"Esc, then a reply":  {new(log).User("[Request interrupted by user]").User("a").Reply("b"), usage, false},
	} {
		tail, err := transcript.ReadTail(test.log.File(t))
		equal(t, name+": answered", tail.Answered.IsZero(), false)
		tail.Answered = time.Time{}
		equal(t, name, tail, transcript.Tail{Fill: test.fill, Model: claudetest.Model + "[1m]", Interrupted: test.interrupted})
		equal(t, name+": error", err, nil)
	}
}

func TestLastReply(t *testing.T) {
	long := strings.Repeat("長い。", 40_000)
	for want, l := range map[string]*log{
		"one\n\n" + long: new(log).User("a").Reply("old").Slash("handover", "").Say("one").Edit("x").Think("hm", "").Reply(long),
		"nudged":         new(log).User("a").Reply("old").Context("Stop", "write one").Reply("nudged"),
		"":               new(log).User("a").Reply("old").User("b").APIError("429"),
	} {
		got, err := transcript.LastReply(l.File(t))
		equal(t, "reply", got, want)
		equal(t, "error", err, nil)
	}
}

func TestConversation(t *testing.T) {
	long := strings.Repeat("word ", 300_000) + "end"
	l := new(log).User(long+"<system-reminder>hush</system-reminder>").Think("hm", "").Say("one").Edit("x").Reply("two")
	fork := l.Parent
	l.User("abandoned").Reply("gone")
	l.Parent = fork
	got, err := transcript.Conversation(l.User("b").File(t))
	equal(t, "error", err, nil)
	equal(t, "conversation", strings.Replace(got, long, "LONG", 1), "## User\n\nLONG\n\n## Assistant\n\none\n\ntwo\n\n## User\n\nb\n")
}

func TestLatestAndLocate(t *testing.T) {
	home := testhome.Set(t)
	root := filepath.Join(home, "my_app")
	if _, err := transcript.Latest(root); !errors.Is(err, transcript.ErrNoConversation) {
		t.Errorf("with no conversation, Latest gave %v", err)
	}
	modified := time.Now().Add(-time.Hour)
	launch := func(id, dir string, l *log) string {
		write(t, filepath.Join(dir, "file"), "")
		slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(dir, "-")
		path := write(t, filepath.Join(home, ".claude", "projects", slug, id+".jsonl"),
			strings.ReplaceAll(l.String(), `"`+claudetest.Cwd+`"`, claudetest.Quote(dir)))
		modified = modified.Add(time.Minute)
		if err := os.Chtimes(path, modified, modified); err != nil {
			t.Fatal(err)
		}
		return path
	}
	spoken := new(log).User("a")
	launch("older", root, spoken)
	want := launch("wanted", filepath.Join(root, "sub"), spoken)
	launch("silent", root, new(log).User("<command-name>/clear</command-name>"))
	launch("same-slug", filepath.Join(home, "my-app"), spoken)
	launch("sibling", root+"-two", spoken)
	launch("nested", filepath.Dir(write(t, filepath.Join(root, "trees", "x", ".git"), "gitdir: elsewhere")), spoken)

	got, err := transcript.Latest(root)
	equal(t, "latest", got, want)
	equal(t, "error", err, nil)
	for id, want := range map[string]string{"wanted": want, "absent": "", "../x": "", "": ""} {
		got, ok := transcript.Locate(id)
		equal(t, "the log of "+id, got, want)
		equal(t, "found "+id, ok, want != "")
	}
}
