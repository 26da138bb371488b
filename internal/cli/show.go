package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/project"
)

const noEntries = "no handovers here yet; type /handover in Claude Code, or use `takeover write`"

func (a *app) showCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:               "show [ID]",
		Short:             "Print the unread handovers, else the newest; marks nothing",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeEntryID,
		RunE: a.reading(func(p *project.Project, args []string) error {
			listing, here, err := a.chooseShown(p, args, all)
			if err != nil {
				return err
			}
			a.noteAll(listing.Problems)
			if asJSON {
				return a.printEntriesJSON(listing.Items, true)
			}
			if len(listing.Items) == 0 {
				a.note(noEntries)
			}
			if here && !all {
				p.Describe(listing.Items)
			}
			for _, item := range listing.Items {
				a.printReport(item.Brief, item.State())
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "print every entry, archived ones too")
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) chooseShown(p *project.Project, args []string, all bool) (listing project.Listing, here bool, err error) {
	switch {
	case len(args) == 1 && all:
		return listing, false, errors.New("give an ID or --all, not both")
	case len(args) == 1:
		item, here, err := p.FindAnywhere(args[0])
		if listing.Items = []project.Item{item}; item.Problem != "" {
			listing.Problems = []string{item.Problem}
		}
		return listing, here, err
	case all:
		listing, err = p.List(true)
	default:
		listing, err = p.Waiting(project.CurrentSession(), a.now())
	}
	return listing, true, err
}

func (a *app) printReport(b brief.Brief, state string) {
	report := b.Report(a.now(), a.style(), state)
	// Through Claude Code's Bash tool the reader is a model.
	if os.Getenv("CLAUDECODE") != "" && !isTerminal(a.stdout) {
		report = brief.Frame(report) + "\n"
	}
	a.printf("%s", report)
}
