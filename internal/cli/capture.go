package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/workspace"
)

func (a *app) captureCommand() *cobra.Command {
	var preview, asJSON bool
	cmd := &cobra.Command{
		Use:   "capture [TRANSCRIPT]",
		Short: "Make a handover from an agent's transcript",
		Long: "Make a handover from a Claude Code, Codex or Copilot transcript, with no model\n" +
			"call. With no argument it takes this worktree's latest conversation.",
		Args:              atMost("one transcript", 1),
		ValidArgsFunction: completeFile,
		RunE: a.inProject(func(w *workspace.Workspace, args []string) error {
			item, in, err := a.capture(w, args, preview)
			if err != nil {
				return err
			}
			if item.Secrets > 0 {
				a.note("%s", brief.Redacted(item.Secrets))
			}
			if in != w {
				a.note("that conversation is from %s, so it is kept there", in.Root)
			}
			switch {
			case asJSON && preview:
				return a.printJSON(withBody(item))
			case asJSON:
				return a.printJSON(item.Row())
			case preview:
				a.printf("%s", item.Whole(a.now()))
			default:
				a.printf("Captured %s (%s): %s\n", item.ID, item.State, item.Title())
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&preview, "print", false, "print both parts of the brief, and save nothing")
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) capture(w *workspace.Workspace, args []string, preview bool) (item workspace.Item, in *workspace.Workspace, err error) {
	var log string
	if len(args) == 1 {
		log = args[0]
	} else if log, err = w.CurrentLog(); errors.Is(err, workspace.ErrNoConversation) {
		return item, nil, fmt.Errorf("%w; name a transcript file", err)
	} else if err != nil {
		return item, nil, err
	}
	defer a.showProgress("reading the transcript")()
	if preview {
		item, err = w.Preview(log)
		return item, w, err
	}
	return w.Capture(log)
}
