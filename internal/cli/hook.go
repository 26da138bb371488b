package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/hook"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
	"takeover/internal/workspace"
)

func (a *app) hookCommands() []*cobra.Command {
	return []*cobra.Command{
		a.hookCommand(true, &cobra.Command{
			Use:   "session-start",
			Short: "Deliver unread handovers and mark them read",
			Long: "Deliver unread handovers and mark them read. An agent runs this at the start of\n" +
				"every conversation. Run by hand, it prints them instead.",
		}),
		a.hookCommand(false, &cobra.Command{Use: "hook", Short: "Answer any other hook, given as JSON on stdin"}),
	}
}

// hookCommand makes cmd exit 0 whatever it is given, since a failing hook can block a prompt.
func (a *app) hookCommand(start bool, cmd *cobra.Command) *cobra.Command {
	how := agent.Invocation{Env: os.Getenv, Start: start}
	name := cmd.Flags().String("agent", agents.Default().Name, "the agent that runs the hook")
	cmd.Flags().BoolVar(&how.Plugin, "plugin", false, "step aside for the same hook in the settings")
	cmd.FParseErrWhitelist.UnknownFlags = true
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		a.note("%v", err)
		return nil
	})
	cmd.Run = func(*cobra.Command, []string) {
		if err := a.runHook(*name, how); err != nil {
			a.note("%v", err)
		}
	}
	return cmd
}

func (a *app) runHook(agentName string, how agent.Invocation) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	options := hook.Options{Invocation: how, Now: a.now(), Explain: a.explainMissing}
	var known bool
	if options.Agent, known = agents.Named(agentName); !known {
		return fmt.Errorf("there is no agent %q", agentName)
	}
	options.Relay = control.Relay(options.Agent, os.Getenv)
	if err = hook.ErrNoInput; !isTerminal(a.stdin) {
		err = hook.Run(a.stdin, a.stdout, options)
	}
	if errors.Is(err, hook.ErrNoInput) && how.Start {
		return a.inProject(a.startByHand)(nil, nil)
	}
	return err
}

func (a *app) startByHand(w *workspace.Workspace, _ []string) error {
	if err := w.CheckOn(); err != nil {
		return err
	}
	delivery := w.Start(workspace.Arrival{ByHand: true, Source: session.Startup})
	for _, delivered := range delivery.Briefs {
		a.printForReader(w, delivered.Report(a.now(), a.style(), "new"))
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
	return nil
}
