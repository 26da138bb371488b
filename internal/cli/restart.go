package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/events"
	"takeover/internal/supervisor/control"
	"takeover/internal/text"
)

func (a *app) restartCommand() *cobra.Command {
	var how control.Restart
	cmd := &cobra.Command{
		Use:   "restart [ID]",
		Short: "Restart Claude Code into the same conversation",
		Long: `Restart a Claude Code that "takeover run" started, into the same conversation.
If it is busy, nothing is changed.

ID is the start of a launch's or a session's id. It is needed only when there
are several launches, and then the choices are listed.`,
		Args:              atMost("one ID", 1),
		ValidArgsFunction: completeLaunch,
		RunE: func(_ *cobra.Command, args []string) error {
			launches, err := control.Launches()
			if err != nil {
				return err
			}
			if len(launches) == 0 {
				return errors.New("nothing to restart; start Claude Code with takeover run, in a terminal")
			}
			matches := launches
			if len(args) > 0 {
				matches = control.Matching(launches, args[0])
			} else if own := control.Matching(launches, os.Getenv(events.TagVariable)); len(own) > 0 {
				matches = own
			}
			switch len(matches) {
			case 0:
				return fmt.Errorf("no launch matches %q; these are running:%s", args[0], listLaunches(launches))
			case 1:
			default:
				return fmt.Errorf("several launches could be meant; give the ID of one:%s", listLaunches(matches))
			}
			outcome, err := control.SendRestart(matches[0].ID, how)
			if err == nil {
				a.printf("%s\n", text.Printable(outcome))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&how.Force, "force", false, "restart even if it is busy, and stop all that it started")
	cmd.Flags().BoolVar(&how.Fresh, "fresh", false, "start a new conversation, with a handover from this one")
	return cmd
}

func completeLaunch(_ *cobra.Command, args []string, typed string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	launches, _ := control.Launches()
	for _, launch := range launches {
		if len(args) == 0 && strings.HasPrefix(launch.ID, typed) {
			ids = append(ids, cobra.CompletionWithDesc(launch.ID, cell(launch.Dir)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func listLaunches(launches []control.Status) string {
	var list strings.Builder
	for _, launch := range launches {
		fmt.Fprintf(&list, "\n  %s  %s  %s", launch.ID, launch.Dir, launch.State)
		if launch.SessionID != "" {
			fmt.Fprintf(&list, "  (session %.8s)", launch.SessionID)
		}
	}
	return list.String()
}
