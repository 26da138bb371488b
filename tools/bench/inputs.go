package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/agent/claude/claudetest"
)

const (
	kb = 1000
	mb = 1000 * kb
	gb = 1000 * mb
)

// scale is the size of everything that a hook or a command reads.
type scale struct {
	name       string
	entries    int // read ones in HANDOVER.md
	entry      int // bytes of the entry at hand
	prompt     int // bytes of a prompt or a reply
	transcript int64
	rules      int // permission rules in settings.json
	history    int // past conversations
}

var (
	small    = scale{"small", 1, 600, 100, 100 * kb, 5, 10}
	usual    = scale{"usual", 20, 6 * kb, 2 * kb, 1 * mb, 50, 100}
	tenTimes = scale{"ten times", 200, 60 * kb, 20 * kb, 10 * mb, 500, 1000}
)

// atEachScale makes a case for small, usual and ten times usual input.
func atEachScale(name string, run func(*world, scale)) (each []benchCase) {
	for _, s := range []scale{small, usual, tenTimes} {
		each = append(each, benchCase{strings.TrimPrefix(name+", "+s.name, ", "), func(w *world) { run(w, s) }})
	}
	return each
}

// prose returns about size bytes of working notes. They name files, and mention
// secrets without holding any, as real notes do.
func prose(size int, seed uint64) string {
	lines := []string{
		"- The retry loop in `internal/part%d.go` gives up before the token is refreshed.",
		"- Chose a queue over polling for step %d, because the user wants no background work.",
		"- Tried caching by key: it failed on request %d, since the password reset clears it.",
		"- 🟡 Verified with `go test ./...`; case %d is still assumed, not run.",
		"- 認証まわりのテストを%d件追加した。トークンの期限切れはまだ確認していない。",
		"- See https://example.com/docs/limits#%d and set `max_tokens: 4096` in the config.",
		"- Renamed the importer's options and moved validation of row %d to the caller.",
		"- The user asked to keep the public interface as it is until release %d.",
	}
	random := rand.New(rand.NewPCG(seed, 1))
	var b strings.Builder
	for b.Len() < size {
		fmt.Fprintf(&b, lines[random.IntN(len(lines))]+"\n", random.IntN(20))
		b.WriteString("  " + claudetest.Prose(12, random.Uint64()) + "\n")
	}
	return b.String()
}

// handoverText returns an entry of about size bytes that holds mark.
func handoverText(size int, mark string) string {
	headings := []string{"Current Tasks", "Key Decisions", "Unresolved Issues", "Next Session Priorities"}
	body := "# Session Handover\n\n## Session Summary\n- 🔴 Finish " + mark + " first.\n"
	for i, heading := range headings {
		body += "\n## " + heading + "\n" + prose(size/len(headings)-60, uint64(i))
	}
	return body
}

func (w *world) handoverFile() string { return filepath.Join(w.project, "HANDOVER.md") }

// write adds an unread entry, and returns its ID.
func (w *world) write(size int, mark string) string {
	var written struct{ ID string }
	w.must(json.NewDecoder(strings.NewReader(w.output(withInput(w.command("write", "--json"), handoverText(size, mark))))).Decode(&written))
	return written.ID
}

// addReadEntries puts entries of the usual size at the end of HANDOVER.md. They
// cannot come from `write`, which keeps only the newest 20 in the file.
func (w *world) addReadEntries(count int) {
	existing, _ := os.ReadFile(w.handoverFile())
	var b strings.Builder
	b.Write(existing)
	for i := range count {
		created := time.Now().Add(-time.Duration(i+1) * time.Hour).UTC().Format(time.RFC3339)
		fmt.Fprintf(&b, "---\ncreated: %s\nread: true\nsession_id: manual\nbranch: main\ntakeover_id: e%07d\n---\n\n%s\n",
			created, i, handoverText(usual.entry, fmt.Sprintf("old-task-%d", i)))
	}
	w.writeFile(w.handoverFile(), b.String())
}
