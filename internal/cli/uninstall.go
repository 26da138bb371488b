package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/config"
	"takeover/internal/install"
)

func (a *app) uninstallCommand() *cobra.Command {
	var flags setupFlags
	var purge bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take takeover out of Claude Code, or out of another agent",
		Long: `Remove what install added to Claude Code and Claude Desktop, or to the agent
that you name. Changes that you made to your settings since stay. So do your
handovers, handoffs and records of conversations, unless you add --purge.`,
		Args: noArgs,
		RunE: func(*cobra.Command, []string) error { return a.uninstall(flags, purge) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.Everywhere, "all", false, "from every agent and every project")
	cmd.Flags().BoolVar(&purge, "purge", false, "as --all, and erase takeover's data in the state folder")
	for _, wide := range []string{"all", "purge"} {
		cmd.MarkFlagsMutuallyExclusive(wide, "project")
		cmd.MarkFlagsMutuallyExclusive(wide, "agent")
	}
	return cmd
}

func (a *app) uninstall(f setupFlags, purge bool) error {
	chosen, err := f.resolve()
	if err != nil {
		return err
	}
	f.Everywhere = f.Everywhere || purge // a hook that stayed would begin to collect again
	done := a.showProgress("editing settings")
	report, err := install.Uninstall(f.Options, func(p *install.Plan) error { return planUninstall(p, chosen) })
	if err == nil && purge {
		err = install.Purge(&report, f.DryRun)
	}
	done()
	if err != nil {
		return err
	}
	if f.asJSON {
		return a.printJSON(report)
	}
	a.printSetupReport(report)
	switch state, err := config.StateDir(); {
	case !report.Changed():
		a.printf("Nothing to remove.\n")
	case f.DryRun:
		a.printf("%s\n", dryRunEnding)
	case purge:
		a.say("Removed and erased. Each project's HANDOVER.md and the agents' own logs were kept.")
	case err == nil:
		a.say("Removed. Your handovers, handoffs and records of conversations were kept, in %s "+
			"and in each project's HANDOVER.md. To erase that folder's data, run takeover uninstall --purge.", withTilde(state))
	}
	return nil
}

func planUninstall(p *install.Plan, chosen agent.Agent) error {
	for _, each := range agents.All() {
		if p.Everywhere || each.Name == chosen.Name {
			if err := each.Setup.Uninstall(p); err != nil {
				return err
			}
		} else if p.ProjectDir == "" && each.Setup.Active("") {
			p.Note("It is still set up in %s. To remove that too, add --all.", each.Title)
		}
	}
	return nil
}
