package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"

	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
	"takeover/internal/supervisor/slack/slacktest"
)

const (
	noticeLimit = 150 * time.Millisecond
	echoLimit   = time.Millisecond
	idleLimit   = 1.0 // milliseconds of CPU time in a second
	growthLimit = 4 * mb
	manyEvents  = 100_000

	// echoClient stands in for Claude Code: it names itself, then sends back each key.
	echoClient = "#!/bin/sh\nstty raw -echo\necho \"ready $$ $TAKEOVER_LAUNCH\"\nexec cat\n"
)

func init() {
	addGroup("run",
		benchCase{"keystroke", runEchoCase},
		benchCase{"hooks", runHooksCase},
		benchCase{"idle", runIdleCase},
		benchCase{"100,000 events", runMemoryCase},
	)
}

// runTerminal is a program on a pseudo-terminal that has echoClient at its far end.
type runTerminal struct {
	server
	pty    *xpty.UnixPty
	output *bufio.Reader
	client int
	tag    string
	slack  *slacktest.Server
}

func (w *world) openTerminal(cmd *exec.Cmd) *runTerminal {
	pty, err := xpty.NewUnixPty(120, 50)
	w.must(err)
	t := &runTerminal{server: server{w, cmd}, pty: pty, output: bufio.NewReader(pty)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	w.must(pty.Start(cmd))
	w.must(pty.Slave().Close())
	line, _ := t.output.ReadString('\n')
	w.expect(line, "ready")
	_, _ = fmt.Sscanf(line, "ready %d %s", &t.client, &t.tag) // no tag without takeover run
	return t
}

func (w *world) launchWithSlack() *runTerminal {
	w.takeover("install")
	w.writeFile(filepath.Join(w.dir, "bin", "claude"), echoClient)
	slack := slacktest.New()
	w.env = append(w.env, slack.Env()...)
	t := w.openTerminal(w.command("run", "--slack"))
	t.slack = slack
	t.await("a connection to Slack", func() bool { return slack.Connections() > 0 })
	return t
}

func (t *runTerminal) close() {
	_ = t.cmd.Process.Signal(syscall.SIGTERM)
	_ = t.cmd.Wait()
	_ = t.pty.Close()
	if t.slack != nil {
		t.slack.Close()
	}
}

func (t *runTerminal) await(what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.w.fail("gave up waiting for %s", what)
		}
	}
}

func (t *runTerminal) echoTime() time.Duration {
	time.Sleep(time.Millisecond) // a person's keys find every thread asleep
	began := time.Now()
	_, err := t.pty.Write([]byte{'k'})
	t.w.must(err)
	_, err = t.output.ReadBytes('k')
	t.w.must(err)
	return time.Since(began)
}

func runEchoCase(w *world) {
	supervised := w.launchWithSlack()
	defer supervised.close()
	direct := w.openTerminal(w.program(filepath.Join(w.dir, "bin", "claude")))
	defer direct.close()
	var with, without []time.Duration
	for range 500 {
		with, without = append(with, supervised.echoTime()), append(without, direct.echoTime())
	}
	w.reportTime("added to the echo", median(with)-median(without), echoLimit)
}

func runHooksCase(w *world) {
	t := w.launchWithSlack()
	defer t.close()
	s := w.newSession(claudeCode, nil)
	s.pid, w.env = t.client, append(w.env, events.TagVariable+"="+t.tag)
	s.send(started("startup"))

	var took []time.Duration
	for i := range maxRuns {
		cmd, began := s.hook(payload{Event: "PostCompact"}), time.Now()
		w.output(cmd)
		t.await("the notice", func() bool { return len(t.slack.Messages("compacted")) > i })
		took = append(took, t.slack.Messages("compacted")[i].At.Sub(began))
	}
	w.reportTime("from hook to Slack notice", median(took), noticeLimit)

	w.measure(trial{
		label: "a prompt, relayed", maxRatio: quietHook,
		prepare: func() *exec.Cmd { return s.hook(prompted("Go on.")) },
		check: func(output string) {
			if output != "" {
				w.fail("the hook printed %q", output)
			}
		},
	})
}

func runIdleCase(w *world) {
	const period = 3 * time.Second
	t := w.launchWithSlack()
	defer t.close()
	time.Sleep(time.Second) // start-up is not idling
	before := t.cpuTime()
	time.Sleep(period)
	w.reportValue("CPU time in a second", (t.cpuTime()-before).Seconds()*1000/period.Seconds(), idleLimit, " ms")
}

// runMemoryCase speaks to the control channel itself, since 100,000 hook processes take minutes.
func runMemoryCase(w *world) {
	t := w.launchWithSlack()
	defer t.close()
	defer func(old string) { _ = os.Setenv("TAKEOVER_HOME", old) }(os.Getenv("TAKEOVER_HOME"))
	w.must(os.Setenv("TAKEOVER_HOME", filepath.Join(w.home, "state")))

	names := []string{"UserPromptSubmit", "Stop", "UserPromptSubmit", "PostCompact", "Stop"}
	kinds := map[string]session.Kind{"UserPromptSubmit": session.Prompted, "Stop": session.Replied}
	reply := prose(2000, 1)
	var warm int64
	for i := range manyEvents {
		if i == manyEvents/10 {
			warm = t.resident()
		}
		event := events.Event{Name: names[i%len(names)], SessionID: "session-" + strconv.Itoa(i), PID: t.client}
		_, err := control.SendHook(t.tag, control.Hook{Event: session.Event{Kind: kinds[event.Name]}, Logged: event, Reply: reply})
		w.must(err)
	}
	if len(t.slack.Messages("compacted")) == 0 {
		w.fail("no notice was posted")
	}
	w.reportMemory("memory", t.resident(), 0)
	w.reportMemory("growth after the first 10,000", t.resident()-warm, growthLimit)
}
