// Package cli is the command line: one file per command, holding flags and
// printing only.
package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// version is set by the linker in release builds.
var version = "dev"

// exitStatus ends the program with that status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command that args name and returns the exit status.
func Main(args []string) int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: time.Now}
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		a.note("%v", err)
		return 1
	}
	return 0
}

// Root returns the command tree, for generating the manual.
func Root() *cobra.Command { return (&app{}).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "takeover",
		Short: "Hand work from one coding-agent conversation to the next",
		Long: "takeover hands work from one coding-agent conversation to the next.\n\n" +
			"Type /handover in your agent before you stop ($handover in Codex), and the next\n" +
			"conversation starts from it. After a crash or a usage limit, one is made for\n" +
			"you. To begin, run \"takeover install\".\n\n" +
			"A handover belongs to a repository, and arrives by itself. A handoff is a\n" +
			"conversation that you save under a key, and load anywhere.",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Handovers:", []*cobra.Command{
			a.showCommand(), a.listCommand(), a.searchCommand(), a.writeCommand(), a.editCommand(), a.markCommand(), a.forgetCommand(), a.captureCommand(),
			a.serveCommand(),
		}},
		{"Handoffs:", []*cobra.Command{a.saveCommand(), a.loadCommand(), a.storeCommand()}},
		{"Supervision:", []*cobra.Command{a.runCommand(), a.restartCommand(), a.statusCommand(), a.eventsCommand(), a.leaderCommand()}},
		{"Set-up:", []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.offCommand(), a.onCommand(), a.pluginServerCommand()}},
		{"Run by agents:", append(a.hookCommands(), a.mcpCommand())},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}
