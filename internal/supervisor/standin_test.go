//go:build unix

package supervisor

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/term"

	"takeover/internal/agent/claude"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
)

// TestMain lets this binary play `takeover run`, its leader and Claude Code.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == LeaderCommand:
		_ = Lead(os.Args[2:])
	case filepath.Base(os.Args[0]) == "claude":
		playClient(os.Args[1:])
	case filepath.Base(os.Args[0]) == "run":
		os.Exit(playRun(os.Args[1:]))
	default:
		m.Run()
	}
}

func playRun(args []string) (status int) {
	if slices.Contains(args, "--unkillable") {
		sendSignal = func(int, syscall.Signal) error { return syscall.EPERM }
	}
	s, err := New(Options{Args: args, In: os.Stdin, Out: os.Stdout})
	if err == nil {
		status, err = s.Run(nil)
	}
	if err != nil {
		fmt.Println(err)
	}
	return status
}

// playClient draws a prompt box and obeys a few words. The file `starts` gets a line for each start.
func playClient(args []string) {
	home, id := os.Getenv("HOME"), "new-"+strconv.Itoa(os.Getpid())
	starts, _ := os.OpenFile(filepath.Join(home, "starts"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	_, _ = fmt.Fprintln(starts, strings.Join(args, " "))
	hook := func(kind session.Kind, id string, pid int) {
		if !slices.Contains(args, "--bare") {
			event := session.Event{Kind: kind, Background: kind == session.Replied && slices.Contains(args, "--tasks")}
			_, _ = control.SendHook(os.Getenv(events.TagVariable), control.Hook{Event: event, Logged: events.Event{SessionID: id, PID: pid}})
		}
	}
	write := func(folder, name, content string) {
		dir, _ := claude.Dir(folder)
		_ = os.MkdirAll(dir, 0o700)
		_ = os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	report := func(status string) { write("sessions", fmt.Sprint(os.Getpid(), ".json"), `{"status": "`+status+`"}`) }
	if i := slices.Index(args, "--resume"); i >= 0 {
		id = args[i+1]
	}
	if slices.Contains(args, "--wrong") || slices.Contains(args, "--cannot-resume") && slices.Contains(args, "--resume") {
		hook(session.Exited, id, os.Getpid())
		os.Exit(1)
	}

	_, _ = term.MakeRaw(0)
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			width, height, _ := term.GetSize(0)
			fmt.Printf("\x1b7\x1b[9Hsize %dx%d\x1b8", width, height)
		}
	}()
	hook(session.Started, id, os.Getpid())
	fmt.Print("\x1b[?1049h\x1b[?1000h\x1b[?25l")
	var typed, last string
	rule := rule
	if slices.Contains(args, "--plain") {
		rule = "a border of another kind"
	}
	for input := bufio.NewReader(os.Stdin); ; {
		line := strings.TrimSpace(strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "").Replace(typed))
		fmt.Printf("\x1b[2J\x1b[Hpid %d got %q\r\n%s\r\n❯\u00a0%s%s\r\n%s%s", os.Getpid(), last, rule, strings.Trim(strconv.Quote(line), `"`), here, rule, toHere)
		key, _, err := input.ReadRune()
		if err != nil {
			return
		}
		if key != '\r' {
			typed += string(key)
			continue
		}
		typed, last = "", line
		switch line {
		case "/exit":
			if slices.Contains(args, "--asks") {
				fmt.Print("\x1b[2J\x1b[HA dialog in any words")
				report("waiting")
				_, _, _ = input.ReadRune()
				report("idle")
				continue
			}
			fallthrough
		case "quit":
			fmt.Print("\x1b[?1049l")
			hook(session.Exited, id, os.Getpid())
			return
		case "fail":
			os.Exit(3)
		case "prompted", "asking", "replied":
			hook(session.Kind(line), id, os.Getpid())
		case "save":
			write("projects/here", id+".jsonl", "")
		case "save late":
			time.AfterFunc(100*time.Millisecond, func() { write("projects/here", id+".jsonl", "") })
		case "nest":
			nested := exec.Command("sleep", "600")
			nested.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			_ = nested.Start()
			_ = os.WriteFile(filepath.Join(home, "nested"), []byte(strconv.Itoa(nested.Process.Pid)), 0o600)
			hook(session.Started, "nested", nested.Process.Pid)
			// A headless client may have inherited the variable that names the process.
			event := events.Event{SessionID: "headless", PID: os.Getpid()}
			_, _ = control.SendHook(os.Getenv(events.TagVariable), control.Hook{Event: session.Event{Kind: session.Started}, Logged: event, Headless: true})
		}
	}
}
