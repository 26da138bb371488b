package transcript_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/digest"
	"takeover/internal/testhome"
	_ "takeover/internal/testseed"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

func load(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func noteOf(f *transcript.Facts) string { return digest.Entry(f, digest.Options{Budget: 8700}) }

func eachLine(s string, change func(string) string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}

func TestSpellingsOfALog(t *testing.T) {
	// Decoding and encoding sorts the keys at every level and escapes "<".
	respelt := func(line string) string {
		var record any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		out, _ := json.MarshalIndent(record, "", " ")
		return strings.ReplaceAll(string(out), "\n", "")
	}
	variants := map[string]func(string) string{
		"CRLF":                func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":                 func(s string) string { return "\ufeff" + s },
		"blank lines":         func(s string) string { return strings.ReplaceAll(s, "\n", "\n\n") },
		"no final newline":    func(s string) string { return strings.TrimSuffix(s, "\n") },
		"a half-written line": func(s string) string { return s + `{"type":"user","message":{"content":"cut sho` },
		"sorted and spaced":   func(s string) string { return eachLine(s, respelt) },
		"unknown records":     func(s string) string { return strings.ReplaceAll(s, "\n", "\n{\"type\":\"novel\",\"x\":[1]}\n") },
		"appended to half lines": func(s string) string {
			return strings.ReplaceAll(s, "\n{\"parentUuid", "\n{\"parentUuid\":\"a\",\"mess{\"parentUuid")
		},
		"UTF-16": func(s string) string {
			out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return out
		},
	}
	path := filepath.Join(t.TempDir(), "s.jsonl")
	for _, name := range list("interactive", "edits-tasks", "compaction-todos", "subagent-api-error") {
		clean := load(t, recorded(name))
		want := noteOf(read(t, write(t, path, clean)))
		for variant, change := range variants {
			equal(t, name+", "+variant, noteOf(read(t, write(t, path, change(clean)))), want)
		}
	}
}

func TestInvalidText(t *testing.T) {
	f := factsOf(t, new(log).Record("\"type\":\"user\",\"message\":{\"content\":\"caf\xe9 \\ud83d and on\"}"))
	equal(t, "prompts", prompts(f), list("caf\ufffd \ufffd and on"))
}

func TestHugeLines(t *testing.T) {
	huge := strings.Repeat("a \"line\" of \\ 日本語\n", 15<<20/30)
	l := new(log).User("START "+huge+" END").View("big.txt", huge[:len(huge)/2]).Edit("x.go").Reply("done")
	f := factsOf(t, l)
	prompt := f.Prompts[0].Text
	if !strings.HasPrefix(prompt, "START a \"line\"") || !strings.HasSuffix(prompt, "日本語\n END") || len(prompt) > 8000 {
		t.Errorf("the prompt should keep its two ends and no more; it has %d bytes", len(prompt))
	}
	equal(t, "edited", edited(f), list(project+"x.go"))
}

func TestErrors(t *testing.T) {
	dir := t.TempDir()
	for content, want := range map[string]error{
		"# Notes\n": transcript.ErrNotTranscript,
		"{\"type\":\"mode\",\"sessionId\":\"s\"}\r{\"type\":\"user\"}\r": transcript.ErrNotTranscript,
		"no newline":                         transcript.ErrNotTranscript,
		"\x00\x01\x02":                       transcript.ErrNotTranscript,
		"{\n  \"type\": \"user\"\n}\n":       transcript.ErrNotTranscript,
		`{"level":"info","message":"hello"}`: transcript.ErrNotTranscript,
		`{"type":"user","name":"Ann"}`:       transcript.ErrNotTranscript,
		`{"type":"turn","sessionId":"s","parentUuid":null,"parts":["hello"]}`:                      transcript.ErrNoFacts,
		`{"type":"mode","sessionId":"s"}` + "\n" + `{"type":"user","message":{"parts":["hello"]}}`: transcript.ErrNoFacts,
		`{"type":"user","sessionId":"s","message":{"content":[{"type":"prose","value":"hello"}]}}`: transcript.ErrNoFacts,
		`{"type":"mode","sessionId":"s"}`:                                                          nil,
		`{"type":"user","sessionId":"s","turn":{"words":"hello"}}`:                                 transcript.ErrNoFacts,
		`{"type":"human","sessionId":"s","uuid":"u1","words":"hello"}`:                             transcript.ErrNoFacts,
		`{"type":"user","mess`: nil,
		"":                     nil,
	} {
		if _, err := transcript.Read(write(t, filepath.Join(dir, "s.jsonl"), content)); !errors.Is(err, want) {
			t.Errorf("%q gave %v, want %v", content, err, want)
		}
	}
	if _, err := transcript.Read(filepath.Join(dir, "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := transcript.Read(dir); !errors.Is(err, transcript.ErrNotTranscript) {
		t.Errorf("a folder gave %v", err)
	}
}

func update(t testing.TB, path string, checkpoint []byte, deadline time.Time) (*transcript.Facts, []byte) {
	t.Helper()
	facts, next, err := transcript.Update(path, checkpoint, deadline)
	if err != nil {
		t.Fatal(err)
	}
	return facts, next
}

func TestUpdatesAddUpToARead(t *testing.T) {
	logs := list(load(t, recorded("interactive")), load(t, recorded("edits-tasks")), load(t, recorded("compaction-todos")),
		load(t, recorded("subagent-api-error")), load(t, generated(t, 300<<10, 2)))
	path := filepath.Join(t.TempDir(), "s.jsonl")
	rapid.Check(t, func(r *rapid.T) {
		whole := logs[rapid.IntRange(0, len(logs)-1).Draw(r, "log")]
		var checkpoint []byte
		for size := 0; size < len(whole); {
			size = min(len(whole), size+rapid.IntRange(len(whole)/8, len(whole)).Draw(r, "growth"))
			var facts *transcript.Facts
			facts, checkpoint = update(t, write(t, path, whole[:size]), checkpoint, time.Time{})
			if got, want := noteOf(facts), noteOf(read(t, path)); got != want {
				r.Fatalf("at %d bytes, resuming gave\n%s\nand reading gave\n%s", size, got, want)
			}
		}
	})
}

// tampered returns a log whose middle prompt changes after the checkpoint was made, which only a full reading sees.
func tampered(t *testing.T) (path string, checkpoint []byte) {
	padding := strings.Repeat("x", 2000)
	l := new(log).User("a").Reply(padding).User("before").Reply(padding)
	path = l.File(t)
	_, checkpoint = update(t, path, nil, time.Time{})
	return write(t, path, strings.Replace(l.User("c").String(), "before", "behind", 1)), checkpoint
}

func TestUpdateReadsOnlyWhatIsNew(t *testing.T) {
	path, checkpoint := tampered(t)
	facts, _ := update(t, path, checkpoint, time.Time{})
	equal(t, "prompts", prompts(facts), list("a", "before", "c"))
}

func TestUnsoundCheckpointsStartOver(t *testing.T) {
	path, checkpoint := tampered(t)
	_, foreign := update(t, new(log).User("other").File(t), nil, time.Time{})
	for name, unsound := range map[string][]byte{
		"cut":             checkpoint[:len(checkpoint)/2],
		"altered":         bytes.Replace(checkpoint, []byte("before"), []byte("befoul"), 1),
		"another version": bytes.Replace(checkpoint, []byte("checkpoint "), []byte("checkpoint 9"), 1),
		"another log's":   foreign,
	} {
		facts, _ := update(t, path, unsound, time.Time{})
		equal(t, name, prompts(facts), list("a", "behind", "c"))
	}
}

// The sample was made from the first half of the log. If this fails after a
// change to the collector, raise checkpointVersion and make the sample again.
func TestStoredCheckpoint(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	whole := load(t, recorded("edits-tasks"))
	_, made := update(t, write(t, path, whole[:len(whole)/2]), nil, time.Time{})
	sample := filepath.Join("testdata", "edits-tasks.checkpoint")
	if os.Getenv("UPDATE_SAMPLES") != "" {
		write(t, sample, string(made))
	}
	equal(t, "checkpoint", string(made), load(t, sample))
	facts, _ := update(t, write(t, path, whole), []byte(load(t, sample)), time.Time{})
	equal(t, "note", noteOf(facts), noteOf(read(t, path)))
}

func TestPastTheDeadline(t *testing.T) {
	path := generated(t, 6<<20, 3)
	write(t, path, load(t, path)+new(log).Summary("s").User("the last request").Edit("last.go").String())
	want := read(t, path)

	facts, checkpoint := update(t, path, nil, time.Now())
	equal(t, "partial", facts.Partial, true)
	equal(t, "first prompt", facts.Prompts[0].Text, want.Prompts[0].Text)
	equal(t, "last prompt", facts.Prompts[len(facts.Prompts)-1].Text, "the last request")
	equal(t, "last edit", facts.Edited[len(facts.Edited)-1].Path, project+"last.go")

	facts, _ = update(t, path, checkpoint, time.Time{})
	equal(t, "completed", noteOf(facts), noteOf(want))
}

func TestNoSecretSurvives(t *testing.T) {
	secret := "ghp_" + "Zq8Lm3Xv7Rt1Bn5Kd9Wc2Hs6Jy4Pf0Ga8UeT"
	everything := func(said string) *log {
		q := claudetest.Quote(said)
		return new(log).User(said).Say(said).Todos(said, "pending").Edit(said).Bash("make test "+said, 1, said).
			Bash("git commit -m x", 0, "[main 1234567] "+said).Summary(said).
			Call("ExitPlanMode", `{"plan":`+q+`}`).Result("ok", "{}", false).
			Call("Agent", `{"description":`+q+`}`).Result(said, "{}", false).
			Line(`{"type":"custom-title","customTitle":`+q+`}`).Line(queue("enqueue", said)).APIError(said).
			Call("TodoWrite", `{"todos":[{"content":`+q+`}]}`).Call("Write", `{"file_path":`+q+`}`).Call("Bash", `{"command":`+q+`}`)
	}
	// Between them, the lengths put a secret across every place where text is cut.
	for _, repeats := range []int{1, 40, 400, 2000} {
		for _, shift := range list("", "shifted by some words ") {
			facts, checkpoint := update(t, everything(shift+strings.Repeat(secret+" ", repeats)).File(t), nil, time.Time{})
			all, _ := json.Marshal(facts)
			for start := 4; start+8 <= len(secret); start++ {
				if part := secret[start : start+8]; bytes.Contains(all, []byte(part)) || bytes.Contains(checkpoint, []byte(part)) {
					t.Fatalf("%q survives in a text of %d secrets", part, repeats)
				}
			}
		}
	}
	equal(t, "count", factsOf(t, new(log).User("use "+secret).Reply("ok")).Secrets, 1)
}

func TestOutsideSamples(t *testing.T) {
	for _, path := range testhome.Samples(t, "real/transcripts/*.jsonl") {
		f := read(t, path)
		if !f.HasPrompt() || len(f.Remarks) == 0 || f.Cwd == "" || f.SessionID == "" || f.Ended.Before(f.Started) {
			t.Errorf("%s lacks basic facts:\n%s", path, noteOf(f))
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(new(log).User("a").Todos("b", "pending").Edit("c").Bash("go test ./... | tail && git commit -q -m 'x' <<EOF", 1, "FAIL").Summary("d").Reply("e?").String())
	f.Add(codexTurn("a") + item(codexCall("shell", `{"command":["apply_patch","*** Begin Patch\n*** Add File: a"]}`)) + item(codexOutput("Exit code: 1\nOutput:\nx")))
	f.Add(new(log).Context("SessionStart", "<<<takeover handover A: x\n# T\nGoal: g\n## Current Tasks\n- 🔴 a").User("continue").String())
	f.Add(new(log).User("Implement the following plan:\n# T\n1. a").Line(queue("enqueue", "b")).String())
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, content string) {
		write(t, path, content)
		_, _ = transcript.ReadTail(path) // these need only survive
		_, _ = transcript.LastReply(path)
		_, _ = transcript.Conversation(path)
		facts, _, err := transcript.Update(path, nil, time.Time{})
		if err != nil && !errors.Is(err, transcript.ErrNotTranscript) && !errors.Is(err, transcript.ErrNoFacts) {
			t.Fatal(err)
		}
		if err == nil && text.Units(digest.Entry(facts, digest.Options{Budget: 900})) > 900 {
			t.Fatal("the note is over its budget")
		}
	})
}
