//go:build e2e && linux

package e2e

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/handover"
)

// pastTheCap is a size that no command can hold in memory.
const pastTheCap = 2 * memoryCap << 10

// endless is input that repeats one byte for ever.
type endless byte

func (b endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(b)
	}
	return len(buffer), nil
}

func wantRefusal(t *testing.T, result rig.Result, cause string) {
	t.Helper()
	if result.Status != 1 || !strings.Contains(result.Stderr, cause) {
		t.Errorf("want exit status 1 and %q, got %d and %.300q", cause, result.Status, result.Stderr)
	}
}

func TestEndlessInput(t *testing.T) {
	w := withTakeover(t)
	for _, event := range []string{"SessionStart", "UserPromptSubmit"} {
		cmd := underMemoryCap(w, registered(event).Command)
		cmd.Stdin = io.MultiReader(strings.NewReader(`{"hook_event_name": "`+event+`", "prompt": "`), endless('a'))
		runHook(t, event, cmd)
	}
	cmd := underMemoryCap(w, "write")
	cmd.Stdin = endless('a')
	wantRefusal(t, rig.Run(cmd), "limit")
	if saved := w.ReadFile(handoverFile); saved != "" {
		t.Errorf("%d bytes were saved", len(saved))
	}
}

func TestEntryAtAndPastTheLimit(t *testing.T) {
	const line = "- One more finding, kept in full.\n"
	largest := sampleHandover + strings.Repeat(line, (handover.MaxEntryBytes-len(sampleHandover))/len(line))
	w := withTakeover(t)
	session := newPlayer(t, w).wholeSession(largest + line + line)
	rig.Contains(t, "the message", session.handover.Person, "not saved", "limit")

	newPlayer(t, w).wholeSession(largest)
	if !strings.Contains(w.ReadFile(handoverFile), largest) {
		t.Error("the largest entry was not saved whole")
	}
	rig.Contains(t, "the brief", newPlayer(t, w).start().Specific.Model, sampleCritical)
}

func TestFileAtTheLimit(t *testing.T) {
	fillers := map[string]string{
		"small entries": "---\ncreated: 2025-01-07T15:30:00Z\nread: true\n---\n# Old\n",
		"blank lines":   "\n",
		"rules":         "---\n",
		"open fences":   "```sh\n~~~sh\n",
	}
	for name, filler := range fillers {
		t.Run(name, func(t *testing.T) {
			w := withTakeover(t)
			writeEntry(w, sampleHandover)
			top := w.ReadFile(handoverFile) + "\n---\nread: true\n---\n# Old\n"
			w.WriteFile(handoverFile, top+strings.Repeat(filler, (handover.MaxFileBytes-len(top))/len(filler)))
			rig.Contains(t, "the brief", newPlayer(t, w).start().Specific.Model, sampleCritical)
		})
	}
}

func TestFilePastTheLimit(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	check(t, os.Truncate(w.Path(handoverFile), pastTheCap))

	session := newPlayer(t, w).wholeSession(sampleHandover)
	rig.Contains(t, "the message at the start", session.start.Person, handoverFile, "limit")
	wantRefusal(t, tryWrite(w, sampleHandover), "limit")
	if info, err := os.Stat(w.Path(handoverFile)); err != nil || info.Size() != pastTheCap {
		t.Errorf("the file did not stay as it was: %v, %v", info, err)
	}
}

func TestTranscriptLinePastTheLimit(t *testing.T) {
	w := withTakeover(t)
	p := newPlayer(t, w)
	p.start()
	p.prompt(taskRequest)
	file, err := os.OpenFile(p.transcript, os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteAt([]byte("\n"), pastTheCap) // the hole before it is one line of zeros
	check(t, err)
	check(t, file.Close())
	p.edit(taskFile)

	result := rig.Run(underMemoryCap(w, "capture", "--print", p.transcript))
	rig.Contains(t, "the capture", result.Stdout+result.Stderr, taskRequest, taskFile)
}

func TestStatePastTheLimit(t *testing.T) {
	w := withTakeover(t)
	w.WriteFile(w.StateDir+"/config.yaml", "nudge: true\n")
	newPlayer(t, w).wholeSession(sampleHandover)
	for _, file := range filesUnder(t, w.StateDir) {
		check(t, os.Truncate(file, pastTheCap))
	}
	rig.Contains(t, "the brief", newPlayer(t, w).wholeSession(sampleHandover).start.Specific.Model, sampleDecision)
}

func TestPipeInPlaceOfAFile(t *testing.T) {
	w := withTakeover(t)
	p := newPlayer(t, w)
	check(t, syscall.Mkfifo(w.Path(handoverFile), 0o600))
	check(t, syscall.Mkfifo(p.transcript, 0o600))
	rig.Contains(t, "the message", p.start().Person, handoverFile)
	p.fire(hookEvent{Name: "UserPromptSubmit", Prompt: taskRequest})
	p.fire(hookEvent{Name: "Stop", Reply: "Done."})
	p.fire(hookEvent{Name: "SessionEnd", Reason: "other"})
}
