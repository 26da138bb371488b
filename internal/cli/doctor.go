package cli

import (
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/agent"
	"takeover/internal/doctor"
	"takeover/internal/install"
	"takeover/internal/text"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	var name string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and name the fix for each problem",
		Long: `Check what a session started in this folder would get, in each agent that is
set up. The installed hook is run on a test handover in a scratch folder, so
nothing of yours is marked read. The exit status is 1 if there is a problem.`,
		Args: noArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			program, err := install.Program()
			if err != nil {
				return err
			}
			var only *agent.Agent
			if name != "" {
				named, err := agentNamed(name)
				if err != nil {
					return err
				}
				only = &named
			}
			done := a.showProgress("checking")
			report := doctor.Run(dir, program, only, a.now())
			done()
			if asJSON {
				err = a.printJSON(report)
			} else {
				a.printDoctorReport(report)
			}
			if err == nil && report.Problems > 0 {
				return exitStatus(1)
			}
			return err
		},
	}
	addAgent(cmd, &name, "check only this agent")
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) printDoctorReport(report doctor.Report) {
	marks := map[install.Status]string{
		install.OK:      paint("✓", color.FgGreen),
		install.Note:    paint("!", color.FgYellow),
		install.Problem: paint("✗", color.FgRed, color.Bold),
	}
	width := 0
	for _, finding := range report.Findings {
		width = max(width, len(finding.Check))
	}
	indent := strings.Repeat(" ", width+4)
	for _, finding := range report.Findings {
		a.printf("%s %-*s  %s\n", marks[finding.Status], width, finding.Check, a.hang(withTilde(finding.Detail), indent))
		if finding.Fix != "" {
			a.printf("%s%s\n", indent, a.hang(paint("Fix: ", color.Bold)+withTilde(finding.Fix), indent))
		}
	}
	if report.Problems == 0 {
		a.printf("\nNo problems.\n")
		return
	}
	a.printf("\n%s.\n", text.Count(report.Problems, "problem", "problems"))
}
