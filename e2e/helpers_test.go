//go:build e2e && linux

package e2e

import (
	"image/color"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/text"
)

const (
	handoverFile = "HANDOVER.md"
	unreadFlag   = "\nread: false\n"
	readFlag     = "\nread: true\n"

	contextBudget = 9500 // UTF-16 units that a starting session may get
	pointerBudget = 400

	// The sample's title appears in a pointer, and its other lines only in a full delivery.
	sampleTitle    = "Retry queue"
	sampleCritical = "The migration drops the jobs table"
	sampleDecision = "Backoff is capped at 90 seconds because the broker drops idle links"
	sampleHandover = "# Session Handover - " + sampleTitle + `

## Session Summary
Goal: make failed jobs retry.

## Technical Context
- ` + sampleDecision + `

## Next Session Priorities
- 🔴 ` + sampleCritical + `
- 🟡 Add jitter to the delay
- 🟢 Unit tests pass
- 🔵 The broker manual is in docs
`
)

func withTakeover(t *testing.T) *rig.World {
	t.Helper()
	w := rig.New(t)
	w.Takeover("install")
	return w
}

func writeEntry(w *rig.World, markdown string) {
	cmd := w.Command(rig.Binary(), "write")
	cmd.Stdin = strings.NewReader(markdown)
	w.Output(cmd)
}

// handOver types /handover, and has the model answer with the sample.
func handOver(w *rig.World, term *rig.Terminal) {
	w.Model.Queue(rig.Reply{Text: sampleHandover})
	term.Ask("/handover")
}

func waitForFlag(w *rig.World, flag string) {
	w.Eventually(strings.TrimSpace(flag)+" in "+handoverFile, func() bool {
		return strings.Contains(w.ReadFile(handoverFile), flag)
	})
}

func waitForTranscript(w *rig.World, term *rig.Terminal, content string) {
	w.Eventually(content+" in the transcript", func() bool { return strings.Contains(term.Transcript(), content) })
}

// briefIn returns the one handover that a request carries in full, with any second part or notes.
func briefIn(t *testing.T, request rig.Request) string {
	t.Helper()
	const opening, closing = text.FrameOpening + "handover ", "<<<end handover "
	parts := strings.Split(request.Text, opening)[1:]
	if entries := strings.Count(request.Text, ">>>\nEntry "); len(parts) == 0 || len(parts) > 2 || entries > 1 {
		t.Fatalf("the request carries %d parts of %d handovers, want one handover:\n%s", len(parts), entries, request.Latest)
	}
	for i, part := range parts {
		if parts[i], _, _ = strings.Cut(part, closing); text.Units(parts[i]) > contextBudget {
			t.Errorf("part %d has %d units, over the budget of %d", i+1, text.Units(parts[i]), contextBudget)
		}
	}
	return strings.Join(parts, "\n")
}

const hookContextLabel = "hook additional context: "

var showCommand = regexp.MustCompile(`takeover show ([\w-]+)`)

// pointerIn checks that a request carries only a pointer, and returns the ID that it names.
func pointerIn(t *testing.T, request rig.Request) string {
	t.Helper()
	_, pointer, _ := strings.Cut(request.Latest, hookContextLabel)
	pointer, _, _ = strings.Cut(pointer, "\n\n")
	match := showCommand.FindStringSubmatch(pointer)
	if match == nil || text.Units(pointer) > pointerBudget {
		t.Fatalf("want a pointer of at most %d characters, got %q", pointerBudget, pointer)
	}
	rig.Lacks(t, "the request", request.Latest, sampleDecision)
	return match[1]
}

func wantNothingDelivered(t *testing.T, request rig.Request) {
	t.Helper()
	rig.Lacks(t, "the request", request.Text, hookContextLabel)
}

func wantColour(t *testing.T, term *rig.Terminal, line string, want color.Color) {
	t.Helper()
	if got := term.Colour(line); got != want {
		t.Errorf("%q is in colour %v, want %v", line, got, want)
	}
}

func filesUnder(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
