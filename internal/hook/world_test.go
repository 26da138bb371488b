package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/handover"
	"takeover/internal/testhome"
	"takeover/internal/workspace"
)

// world is a git project and a scratch home, in which clients call hooks.
type world struct {
	*testing.T
	home, dir string
	sessions  int
	later     time.Duration // added to the clock
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, home: testhome.Set(t), dir: t.TempDir()}
	w.git("init", "-q", "-b", "main")
	w.commit("a.go", "first")
	return w
}

// workspace opens the project as a command would.
func (w *world) workspace() *workspace.Workspace {
	w.Helper()
	home, err := workspace.OpenHome(func(string) string { return "" }, time.Now().Add(w.later))
	w.must(err)
	opened, err := home.Open(w.dir)
	w.must(err)
	return opened
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) git(args ...string) {
	w.Helper()
	if args[0] == "worktree" && runtime.GOOS == "windows" {
		w.Skip("the git that Windows builds are tested with cannot store Windows paths")
	}
	if out, err := exec.Command("git", append([]string{"-C", w.dir}, args...)...).CombinedOutput(); err != nil {
		w.Fatalf("git %v: %s", args, out)
	}
}

func (w *world) write(name, content string) {
	w.Helper()
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(w.dir, name)
	}
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

func (w *world) commit(name, subject string) {
	w.write(name, subject)
	w.git("add", name)
	w.git("commit", "-qm", subject)
}

func (w *world) file() string {
	data, _ := os.ReadFile(filepath.Join(w.dir, handover.FileName))
	return string(data)
}

func (w *world) seed(bodies ...string) {
	var file strings.Builder
	for i, body := range bodies {
		file.WriteString(handover.Entry{SessionID: fmt.Sprint("seed", i), Body: body}.Format())
	}
	w.write(handover.FileName, file.String())
}

func (w *world) expectUnread(want int) {
	w.Helper()
	if got := strings.Count(w.file(), "read: false"); got != want {
		w.Errorf("%d entries are unread, want %d:\n%s", got, want, w.file())
	}
}

func (w *world) expect(got string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(got, unwanted) == negated {
			w.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func (w *world) expectSilence(out Output) {
	w.Helper()
	if out != (Output{}) {
		w.Errorf("the hook said %+v", out)
	}
}

// client is one terminal. A real process stands for it, so that it can be killed.
type client struct {
	*world
	process    *exec.Cmd
	session    string
	log        *claudetest.Log
	cwd        string
	entrypoint string
	attended   string
	wandered   string // where the model has gone, if it has left cwd
}

func (w *world) terminal() *client {
	process, err := standIn()
	w.must(err)
	c := &client{world: w, process: process, cwd: w.dir, entrypoint: "cli", attended: "1"}
	w.Cleanup(c.kill)
	return c
}

func (c *client) kill() {
	_ = c.process.Process.Kill()
	_ = c.process.Wait()
}

func (c *client) transcript() string { return filepath.Join(c.home, c.session+".jsonl") }

func (c *client) send(in Input) (out Output) {
	c.Helper()
	if c.log.Len() > 0 {
		c.write(c.transcript(), strings.ReplaceAll(c.log.String(), claudetest.Cwd, filepath.ToSlash(c.dir)))
	}
	c.Setenv("CLAUDE_PID", fmt.Sprint(c.process.Process.Pid))
	c.Setenv("CLAUDE_PROJECT_DIR", c.cwd)
	c.Setenv("CLAUDE_CODE_ENTRYPOINT", c.entrypoint)
	c.Setenv("CLAUDE_CODE_SESSION_ATTENDED", c.attended)
	in.SessionID, in.TranscriptPath, in.Cwd = c.session, c.transcript(), cmp.Or(c.wandered, c.cwd)
	input, err := json.Marshal(in)
	c.must(err)
	stdout, err := runAs(claude.New(), input, false, time.Now().Add(c.later))
	c.must(err)
	if json.Unmarshal(stdout.Bytes(), &out) != nil {
		out.plain = stdout.String()
	}
	return out
}

func (c *client) begin(source string) Output {
	c.Helper()
	c.sessions++
	c.session, c.log = fmt.Sprint("session-", c.sessions), &claudetest.Log{}
	return c.send(Input{Event: sessionStart, Source: source})
}

// start returns what the model gets in a new conversation.
func (c *client) start() string { return c.begin("startup").Specific.AdditionalContext }

func (c *client) end(reason string) { c.send(Input{Event: sessionEnd, Reason: reason}) }

func (c *client) clear() string {
	c.end("clear")
	return c.begin("clear").Specific.AdditionalContext
}

func (c *client) prompt(prompt string) Output {
	defer c.log.User(prompt)
	return c.send(Input{Event: userPromptSubmit, Prompt: prompt})
}

func (c *client) reply(reply string) Output {
	c.log.Reply(reply)
	return c.send(Input{Event: stop, LastAssistantMessage: reply})
}

func (c *client) turn(prompt, reply string) Output {
	c.prompt(prompt)
	return c.reply(reply)
}

// ask returns what the model is given with a prompt.
func (c *client) ask(prompt string) string { return c.prompt(prompt).Specific.AdditionalContext }

// flushLog writes the log out, by way of a hook that changes nothing.
func (c *client) flushLog() { c.send(Input{Event: notification, NotificationType: "auth_success"}) }

func (c *client) rateLimit() {
	c.log.APIError("API Error: 429")
	c.send(Input{Event: stopFailure, Error: "rate_limit"})
}

// working returns a terminal in the middle of a turn.
func (w *world) working(request, file string) *client {
	c := w.terminal()
	c.start()
	c.prompt(request)
	c.log.Edit(file)
	c.flushLog()
	return c
}
