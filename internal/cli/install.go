package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/config"
	"takeover/internal/install"
	"takeover/internal/text"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
)

// serverVariables are those of ours that change what the MCP server reads or keeps.
func serverVariables() []string {
	names := []string{
		"TAKEOVER_HOME", "TAKEOVER_CAPTURE", "TAKEOVER_NOTES", "TAKEOVER_KEEP_DAYS",
		"HANDOFF_SERVER", "HANDOFF_TOKEN", "XDG_STATE_HOME", "XDG_CONFIG_HOME",
	}
	for _, each := range agents.All() {
		names = append(names, each.Setup.HomeVariable())
	}
	return names
}

// setupFlags are shared by install and uninstall.
type setupFlags struct {
	install.Options
	agent           string
	project, asJSON bool
}

func (f *setupFlags) addTo(cmd *cobra.Command) {
	addAgent(cmd, &f.agent, "which agent")
	cmd.Flags().BoolVar(&f.project, "project", false, "only this project, in .claude/settings.local.json")
	cmd.Flags().BoolVar(&f.DryRun, "dry-run", false, "say what would change, and change nothing")
	addJSON(cmd, &f.asJSON)
}

// resolve completes the options, and returns the agent that they are for.
func (f *setupFlags) resolve() (chosen agent.Agent, err error) {
	if f.Program, err = install.Program(); err != nil {
		return chosen, err
	}
	if f.project {
		if f.ProjectDir, err = os.Getwd(); err != nil {
			return chosen, err
		}
	}
	f.Variables = serverVariables()
	return agentNamed(cmp.Or(f.agent, agents.Default().Name))
}

func agentNames() (names []string) {
	for _, each := range agents.All() {
		names = append(names, each.Name)
	}
	return names
}

func addAgent(cmd *cobra.Command, name *string, usage string) {
	cmd.Flags().StringVar(name, "agent", "", usage+": "+strings.Join(agentNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agentNames(), cobra.ShellCompDirectiveNoFileComp))
}

func agentNamed(name string) (agent.Agent, error) {
	found, ok := agents.Named(strings.ToLower(name))
	if !ok {
		return found, fmt.Errorf("no agent is called %q; choose from %s, or give any other client the MCP server, takeover mcp", name, strings.Join(agentNames(), ", "))
	}
	return found, nil
}

func (a *app) installCommand() *cobra.Command {
	var flags setupFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Set takeover up in Claude Code, or in another agent",
		Long: `Add takeover's hooks, the handover and takeover commands and the MCP server to
Claude Code, and let it read this repository's earlier work without asking. The
rest of your settings stays as it is. Run it again after moving the binary or
updating it.

Another agent is set up only if you name it, since your work then goes to its
vendor too.`,
		Args: noArgs,
		RunE: func(*cobra.Command, []string) error { return a.install(flags) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.Desktop, "desktop", false, "also register the MCP server with Claude Desktop")
	return cmd
}

func (a *app) install(f setupFlags) error {
	chosen, err := f.resolve()
	if err != nil {
		return err
	}
	done := a.showProgress("editing " + chosen.Title + "'s settings")
	report, err := install.Install(f.Options, chosen.Setup.Install)
	done()
	if err != nil {
		return err
	}
	if f.asJSON {
		return a.printJSON(report)
	}
	a.printSetupReport(report)
	if f.agent == "" {
		a.mentionOtherAgents(chosen)
	}
	switch {
	case !report.Changed():
		a.printf("Already up to date.\n")
	case f.DryRun:
		a.printf("%s\n", dryRunEnding)
	case report.Command == "":
		a.sayWhatIsKept()
		a.printf("Ready. In %s, ask for a handover and then type %s.\n", chosen.Title, paint("/clear", color.Bold))
	default:
		a.sayWhatIsKept()
		a.printf("Ready. In %s, type %s and then %s.\n", chosen.Title, paint(report.Command, color.Bold), paint("/clear", color.Bold))
	}
	return nil
}

const dryRunEnding = "This was a dry run: nothing was changed."

func (a *app) mentionOtherAgents(chosen agent.Agent) {
	for _, other := range agents.All() {
		if _, err := exec.LookPath(other.Name); err == nil && other.Name != chosen.Name && !other.Setup.Active(".") {
			a.say("%s is here too. To carry work to it and back, run takeover install --agent %s.", other.Title, other.Name)
		}
	}
}

func (a *app) sayWhatIsKept() {
	if settings, _ := config.Load(); settings.Capture { // doctor reports settings that cannot be read
		a.say("For search, takeover keeps a redacted record of conversations on this machine: for %s (keep_days), "+
			"or while the agent has its own log. To stop that for a project, run takeover off there.", text.Count(settings.KeepDays, "day", "days"))
	}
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
		a.say("%s %s", paint("Note:", color.FgYellow), withTilde(note))
	}
	if report.Backups != "" {
		a.say("Your earlier settings are backed up in %s.", withTilde(report.Backups))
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
