package session

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/handover"
	"takeover/internal/testhome"
)

var now = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// candidate is described by words, such as "auto unfinished running".
func candidate(sessionID, words string, age time.Duration) Candidate {
	has := func(word string) bool { return slices.Contains(strings.Fields(words), word) }
	c := Candidate{Automatic: has("auto"), Running: has("running")}
	c.SessionID, c.Branch, c.Created, c.Read, c.Plain = sessionID, "main", now.Add(-age), has("read"), has("plain")
	if has("topic") {
		c.Branch = "topic"
	}
	for _, outcome := range []handover.Outcome{handover.Unfinished, handover.Edited, handover.Talked} {
		if has(string(outcome)) {
			c.Outcome = outcome
		}
	}
	return c
}

func TestDeliveryTable(t *testing.T) {
	const day = 24 * time.Hour
	written, unfinished := candidate("a", "", 0), candidate("b", "auto unfinished", 0)
	for name, c := range map[string]struct {
		start      Start
		candidates []Candidate
		want       string
	}{
		"headless":              {Start{Source: Startup, Headless: true}, []Candidate{written, unfinished}, "a:headless"},
		"compact":               {Start{Source: Compact}, []Candidate{written, unfinished}, ""},
		"resume":                {Start{Source: Resume, SessionID: "me"}, []Candidate{candidate("me", "", 0), written, unfinished}, "a:resumed"},
		"fork":                  {Start{Source: Fork}, []Candidate{written, candidate("", "plain", 0)}, "a:resumed"},
		"cleared, claimed":      {Start{Source: Clear, Previous: "p"}, []Candidate{written, candidate("p", "read topic", 0)}, "p:full a:full"},
		"clear, others":         {Start{Source: Clear, Previous: "p"}, []Candidate{candidate("a", "running", 0), unfinished}, "a:elsewhere b:elsewhere"},
		"clear, own unfinished": {Start{Source: Clear, Previous: "p"}, []Candidate{unfinished, candidate("p", "auto unfinished", day)}, "p:full"},
		"clear, own finished":   {Start{Source: Clear, Previous: "p"}, []Candidate{candidate("p", "auto talked", 0)}, "p:finished"},
		"other branch":          {Start{Source: Startup}, []Candidate{candidate("a", "topic", 0), candidate("c", "auto unfinished topic", 0), unfinished}, "a:branch c:branch b:full"},
		"written":               {Start{Source: Startup}, []Candidate{candidate("c", "running", 0), written, candidate("d", "read", 0)}, "c:full a:full"},
		"not stopped":           {Start{Source: Startup}, []Candidate{candidate("c", "auto unfinished running", 0), unfinished}, "b:full"},
		"newest unfinished":     {Start{Source: Startup}, []Candidate{unfinished, candidate("c", "auto unfinished", day)}, "b:full"},
		"a week old":            {Start{Source: Startup}, []Candidate{candidate("c", "auto unfinished", 7*day)}, ""},
		"finished, edited":      {Start{Source: Startup}, []Candidate{candidate("c", "auto edited", 0), candidate("d", "auto edited", time.Hour)}, "c:finished"},
		"finished, talked":      {Start{Source: Startup}, []Candidate{candidate("c", "auto talked", 0), candidate("d", "auto edited", time.Hour)}, ""},
		"finished, a day old":   {Start{Source: Startup}, []Candidate{candidate("c", "auto edited", day)}, ""},
		"plain":                 {Start{Source: Startup}, []Candidate{candidate("", "plain", 0)}, ":plain"},
		"both kinds":            {Start{Source: Startup}, []Candidate{written, candidate("a", "auto unfinished", 0)}, "a:full"},
		"clock set back":        {Start{Source: Startup}, []Candidate{candidate("c", "auto unfinished", -day)}, "c:full"},
	} {
		c.start.Branch, c.start.Now = "main", now
		var got []string
		for _, d := range Plan(c.start, c.candidates) {
			got = append(got, fmt.Sprintf("%s:%s", d.SessionID, d.Delivery))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestReusedProcessNumberIsDead(t *testing.T) {
	t.Setenv("CLAUDE_PID", fmt.Sprint(os.Getpid()))
	record := Record{State: Working, Process: Client()}
	if record.Dead(now) {
		t.Error("a running process looks dead")
	}
	if record.Process.Start--; !record.Dead(now) {
		t.Error("an earlier process with the same number looks alive")
	}
}

func TestCompactThreshold(t *testing.T) {
	for _, c := range []struct {
		model, env, settings string
		fill, observed, want int
	}{
		{model: "claude-opus-5-5", want: 967_000},
		{model: "claude-sonnet-4-6", want: 167_000},
		{model: "claude-3-5-sonnet-20241022", want: 167_000},
		{model: "claude-sonnet-4-6[1m]", want: 967_000},
		{model: "unknown", fill: 300_000, want: 967_000},
		{model: "claude-opus-5-5", env: "CLAUDE_CODE_DISABLE_1M_CONTEXT=1", want: 167_000},
		{model: "claude-opus-5-5", env: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=200000", want: 167_000},
		{model: "claude-opus-5-5", settings: `{"autoCompactWindow": 200000}`, env: "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50", want: 90_000},
		{model: "claude-opus-5-5", observed: 166_000, want: 166_000},
		{model: "claude-opus-5-5", observed: 166_000, fill: 400_000, want: 967_000},
	} {
		t.Run(c.model, func(t *testing.T) {
			home := testhome.Set(t)
			if name, value, ok := strings.Cut(c.env, "="); ok {
				t.Setenv(name, value)
			}
			writeFile(t, filepath.Join(home, ".claude", "settings.json"), c.settings)
			if got := (&Record{CompactsAt: c.observed}).CompactThreshold(c.model, c.fill, t.TempDir()); got != c.want {
				t.Errorf("%+v gave %d", c, got)
			}
		})
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSessionIDStaysInsideTheStateFolder(t *testing.T) {
	home := testhome.Set(t)
	if _, err := Update("../../escape", func(r *Record) { r.Root = "/p" }); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(home, "state", "sessions", "*"))
	if record, err := Load("../../escape"); err != nil || record.Root != "/p" || len(files) != 1 {
		t.Errorf("got %+v, %v in %q", record, err, files)
	}
}

func TestWindowFromTheClientsFlag(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("arguments cannot be read there")
	}
	testhome.Set(t)
	for _, value := range []string{"200000", "200k", "200", "0.2M"} {
		client := exec.Command("sh", "-c", "echo; read line", "--autocompact", value)
		stdin, _ := client.StdinPipe()
		stdout, _ := client.StdoutPipe()
		if err := client.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = stdout.Read(make([]byte, 1)) // it is running
		record := Record{Process: Process{PID: client.Process.Pid}}
		if got := record.CompactThreshold("claude-opus-5-5", 0, t.TempDir()); got != 167_000 {
			t.Errorf("%s gave %d", value, got)
		}
		_ = stdin.Close()
		_ = client.Wait()
	}
}
