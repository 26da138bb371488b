package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/install"
	"takeover/internal/text"
)

// setupFlags are shared by install and uninstall.
type setupFlags struct {
	install.Options
	project, asJSON bool
}

func (f *setupFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.project, "project", false, "only this project, in .claude/settings.local.json")
	cmd.Flags().BoolVar(&f.DryRun, "dry-run", false, "say what would change, and change nothing")
	addJSON(cmd, &f.asJSON)
}

// runSetup runs install or uninstall, and prints its report. ifNothing and ifDone give the last line.
func (a *app) runSetup(f setupFlags, do func(install.Options) (install.Report, error), ifNothing string, ifDone func(install.Report) string) (err error) {
	if f.Program, err = install.Program(); err != nil {
		return err
	}
	if f.project {
		if f.ProjectDir, err = os.Getwd(); err != nil {
			return err
		}
	}
	done := a.showProgress("editing Claude Code's settings")
	report, err := do(f.Options)
	done()
	if err != nil {
		return err
	}
	if f.asJSON {
		return a.printJSON(report)
	}
	a.printSetupReport(report)
	switch {
	case !report.Changed():
		a.printf("%s\n", ifNothing)
	case f.DryRun:
		a.printf("This was a dry run: nothing was changed.\n")
	default:
		a.printf("%s\n", ifDone(report))
	}
	return nil
}

func (a *app) installCommand() *cobra.Command {
	var flags setupFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Set takeover up in Claude Code",
		Long: `Add takeover's hooks, the /handover and /takeover commands, the MCP server and
one allow rule for "takeover show" to Claude Code. The rest of your settings
stays as it is. Run it again after moving the binary or updating it.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.runSetup(flags, install.Install, "Already up to date.", func(report install.Report) string {
				return "Ready. In Claude Code, type " + paint(report.Command, color.Bold) + " and then " + paint("/clear", color.Bold) + "."
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.Desktop, "desktop", false, "also register the MCP server with Claude Desktop")
	return cmd
}

func (a *app) printSetupReport(report install.Report) {
	width := 0
	for _, change := range report.Changes {
		width = max(width, len(change.What))
	}
	for _, change := range report.Changes {
		shade := color.FgGreen
		if change.Action == install.Unchanged {
			shade = color.Faint
		}
		gap := strings.Repeat(" ", len(install.Unchanged)-len(change.Action))
		a.printf("  %s%s  %-*s  %s\n", paint(string(change.Action), shade), gap, width, change.What, withTilde(change.Path))
	}
	if len(report.Changes) > 0 {
		a.printf("\n")
	}
	for _, note := range report.Notes {
		a.printf("%s %s\n", paint("Note:", color.FgYellow), withTilde(note))
	}
	if report.Backups != "" {
		a.printf("Your earlier settings are backed up in %s.\n", withTilde(report.Backups))
	}
}

// withTilde makes s printable and shortens the paths in it that begin in the home folder.
func withTilde(s string) string {
	const separator = string(filepath.Separator)
	if home, err := os.UserHomeDir(); err == nil {
		s = strings.ReplaceAll(" "+s, " "+home+separator, " ~"+separator)[1:]
	}
	return text.Printable(s)
}
