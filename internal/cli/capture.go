package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/project"
)

func (a *app) captureCommand() *cobra.Command {
	var preview, asJSON bool
	cmd := &cobra.Command{
		Use:   "capture [TRANSCRIPT]",
		Short: "Make a handover from a Claude Code or Codex transcript",
		Long: "Make a handover from a Claude Code or Codex transcript, with no model call.\n" +
			"With no argument it takes this worktree's latest conversation.",
		Args: cobra.MaximumNArgs(1),
		RunE: inProject(func(p *project.Project, args []string) error {
			item, err := a.capture(p, args, preview)
			if err != nil {
				return err
			}
			if item.Secrets > 0 {
				a.note("%s", brief.Redacted(item.Secrets))
			}
			switch {
			case asJSON:
				return a.printJSON(entryAsJSON(item, preview))
			case preview:
				context, _ := item.First(a.now(), brief.Budget-len("\n"))
				a.printf("%s\n", context)
			default:
				a.printf("Captured %s (%s): %s\n", item.ID, item.State(), item.Title())
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&preview, "print", false, "print the brief as a model would get it, and save nothing")
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) capture(p *project.Project, args []string, preview bool) (item project.Item, err error) {
	var path string
	if len(args) == 1 {
		path = args[0]
	} else if path, err = p.CurrentTranscript(); err != nil {
		return item, err
	}
	defer a.showProgress("reading the transcript")()
	if preview {
		return p.Preview(path, a.now())
	}
	return p.Capture(path, a.now())
}
