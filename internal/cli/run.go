package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"takeover/internal/agent/claude"
	"takeover/internal/config"
	"takeover/internal/supervisor"
	"takeover/internal/supervisor/slack"
)

// readingTime keeps a warning in view before Claude Code takes the whole screen.
const readingTime = 2 * time.Second

func (a *app) runCommand() *cobra.Command {
	var withSlack bool
	cmd := &cobra.Command{
		Use:   "run [--slack] [-- CLAUDE ARGS]",
		Short: "Run Claude Code, with restarts and optionally Slack",
		Long: `Run Claude Code in this terminal, as "claude" would. It is relaunched into the
same conversation after a crash, or by "takeover restart".

With --slack, notices go to Slack, and the users you list can talk to Claude,
answer its permission prompts and restart it from there.`,
		Example:               "  takeover run -- --model opus\n  takeover run --slack",
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     completeFile,
		RunE: func(_ *cobra.Command, args []string) error {
			status, err := a.supervise(args, withSlack)
			if err != nil {
				a.note("%v", err)
				status = max(status, 1)
			}
			if status != 0 {
				return exitStatus(status)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&withSlack, "slack", false, "connect to Slack")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; Claude Code's own flags go after --", err)
	})
	return cmd
}

func (a *app) supervise(args []string, withSlack bool) (status int, err error) {
	settings, err := config.Load()
	if withSlack {
		if err := cmp.Or(err, slack.Validate(settings.Slack)); err != nil {
			return 1, err
		}
	}
	options := supervisor.Options{Args: args, Secrets: settings.Slack.Tokens(), In: a.stdin, Out: a.stdout}
	if !options.Interactive() {
		if withSlack {
			return 1, errors.New("--slack needs Claude Code's terminal interface; to leave it unattended, run it in tmux or screen")
		}
		return supervisor.RunDirectly(options)
	}
	if trouble := claude.HookTrouble(args, "."); trouble != "" {
		if withSlack {
			return 1, fmt.Errorf("no notice or answer would reach Slack: %s", trouble)
		}
		a.note("a restart cannot return to this conversation: %s", trouble)
		time.Sleep(readingTime)
	}

	launch, err := supervisor.New(options)
	if err != nil {
		return 1, err
	}
	if !withSlack {
		return launch.Run(nil)
	}
	bridge, err := slack.Open(settings.Slack)
	if err != nil {
		launch.Close()
		return 1, err
	}
	bridge.Start(launch)
	defer func() { bridge.Close(status, err) }()
	return launch.Run(bridge)
}

func (a *app) leaderCommand() *cobra.Command {
	return &cobra.Command{
		Use:                supervisor.LeaderCommand,
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(1),
		RunE:               func(_ *cobra.Command, args []string) error { return supervisor.Lead(args) },
	}
}
