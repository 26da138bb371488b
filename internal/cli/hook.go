package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"takeover/internal/config"
	"takeover/internal/hook"
	"takeover/internal/project"
	"takeover/internal/session"
)

const (
	startCommand = "session-start"
	eventCommand = "hook"
)

// isHookCall picks out the calls that bypass cobra. They run at every prompt,
// and must exit 0 whatever flags they are given.
func isHookCall(args []string) bool {
	return len(args) > 0 && (args[0] == startCommand || args[0] == eventCommand) &&
		!slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// hookCommands exist for help and completion; Main runs hooks itself.
func (a *app) hookCommands() []*cobra.Command {
	commands := []*cobra.Command{{
		Use:   startCommand,
		Short: "Deliver unread handovers and mark them read",
		Long: "Deliver unread handovers and mark them read. Claude Code runs this at the start of\n" +
			"every conversation. Run by hand, it prints them instead.",
	}, {
		Use:   eventCommand,
		Short: "Answer any other hook, given as JSON on stdin",
	}}
	for _, command := range commands {
		command.Run = func(cmd *cobra.Command, args []string) { a.runHook(append([]string{cmd.Name()}, args...)) }
	}
	return commands
}

func (a *app) runHook(args []string) {
	defer func() {
		if cause := recover(); cause != nil {
			a.note("internal error: %v", cause)
		}
	}()
	growStack(len(args))
	options := hook.Options{Start: args[0] == startCommand, Plugin: slices.Contains(args, "--plugin")}
	err := hook.ErrNoInput
	if !isTerminal(a.stdin) {
		err = hook.Run(a.stdin, a.stdout, options, a.now())
	}
	if errors.Is(err, hook.ErrNoInput) && options.Start {
		err = a.startByHand()
	}
	if err != nil {
		a.note("%v", err)
	}
}

// growStack has the runtime enlarge the stack now, while there are few frames
// to move. Doing so deep inside a hook costs a twentieth of its time.
//
//go:noinline
func growStack(n int) byte {
	if n >= 0 {
		return 0
	}
	var room [24 << 10]byte
	return room[-n]
}

func (a *app) startByHand() error {
	p, err := project.Open(".")
	if err != nil {
		return err
	}
	settings, err := config.Load()
	delivery := p.Begin(project.Arrival{
		Session: &session.Record{}, ByHand: true, Source: session.Startup, Capture: settings.Capture, Now: a.now(),
	})
	for _, delivered := range delivery.Briefs {
		a.printReport(delivered.Brief, "new")
	}
	for _, pointer := range delivery.Pointers {
		a.printf("📎 %s (%s): takeover show %s\n", pointer.Title(), pointer.Why, pointer.ID)
	}
	a.noteAll(delivery.Notices)
	for _, failure := range delivery.Failures {
		a.note("%v", failure)
	}
	switch {
	case delivery.Unmarked != nil:
		a.note("%v", delivery.Unmarked)
	case len(delivery.Briefs) > 0:
		a.printf("Marked as read.\n")
	case len(delivery.Pointers) == 0 && isTerminal(a.stderr):
		a.note("nothing unread")
	}
	return err
}
