// Demo shows the whole loop in a scratch folder. It plays Claude Code's side from
// a sample; everything that takeover says comes from the real program.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"takeover/internal/agent/claude"
	"takeover/internal/agent/claude/claudetest"
)

const beat = 900 * time.Millisecond

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: demo TAKEOVER")
		os.Exit(2)
	}
	out := &screen{out: os.Stdout}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		out.beat, out.width = beat, width
	}
	if err := run(os.Args[1], out); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// demo stops at its first error: every later step does nothing.
type demo struct {
	*screen
	stage   stage
	program string
	session string
	log     *claudetest.Log
}

func run(program string, out *screen) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	if program, err = exec.LookPath(program); err != nil {
		return err
	}
	stage, err := newStage()
	if err != nil {
		return err
	}
	defer stage.Close()
	d := &demo{screen: out, stage: stage, program: program}
	d.play()
	return d.err
}

func (d *demo) check(err error) {
	if d.err == nil {
		d.err = err
	}
}

// hook sends an event to the subcommand that install registers for it, and shows what the person would see.
func (d *demo) hook(event hookEvent) (forModel string) {
	event.Session = d.session
	d.saveTranscript()
	for _, h := range claude.Events() {
		if h.Event != event.Name || d.err != nil {
			continue
		}
		answer, err := d.stage.Hook(event, d.program, h.Command)
		d.check(err)
		d.notice(answer.ForPerson)
		forModel = answer.ForModel.Context
	}
	return forModel
}

// saveTranscript appends the new records.
func (d *demo) saveTranscript() {
	if d.log.Len() == 0 {
		return
	}
	earlier, _ := os.ReadFile(d.stage.Transcript(d.session))
	d.check(os.WriteFile(d.stage.Transcript(d.session), append(earlier, d.log.Bytes()...), 0o600))
	d.log.Reset()
}

// start begins a conversation, which must be given something if expectDelivery is set.
func (d *demo) start(session, source string, expectDelivery bool) (forModel string) {
	d.session, d.log = session, &claudetest.Log{Session: session, Dir: filepath.ToSlash(d.stage.Project), Branch: branch, Clock: time.Now}
	forModel = d.hook(hookEvent{Name: "SessionStart", Source: source})
	if expectDelivery && forModel == "" {
		d.check(fmt.Errorf("nothing was delivered at %s", source))
	}
	return forModel
}

func (d *demo) prompt(text string) (forModel string) {
	d.typed("❯", text)
	forModel = d.hook(hookEvent{Name: "UserPromptSubmit", Prompt: text})
	if name, ok := strings.CutPrefix(text, "/"); ok {
		d.log.Slash(name, "")
	} else {
		d.log.User(text)
	}
	return forModel
}

func (d *demo) reply(text string) {
	first, rest, more := strings.Cut(text, "\n")
	if more {
		first += fmt.Sprintf("  … and %d more lines", strings.Count(rest, "\n"))
	}
	d.claude(first)
	d.log.Reply(text)
	d.hook(hookEvent{Name: "Stop", Reply: text})
}

func (d *demo) shell(args ...string) {
	d.typed("$", "takeover "+strings.Join(args, " "))
	out, err := d.stage.Run(nil, append([]string{d.program}, args...)...)
	d.check(err)
	d.lines("  ", out, pausePerBlock)
}
