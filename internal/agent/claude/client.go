package claude

import (
	"runtime"

	"takeover/internal/install"
)

var (
	newestTested = install.Version{2, 1, 358}
	// firstWithoutShell is the first version that runs a hook's args as they are.
	firstWithoutShell = install.Version{2, 1, 139}
)

// Events lists the hooks that install and the plugin register.
func Events() []install.Hook {
	return []install.Hook{
		{Event: sessionStart, Command: install.StartCommand, Timeout: 15, Since: install.Version{1, 0, 62}},
		{Event: userPromptSubmit, Command: install.EventCommand, Timeout: 10, Since: install.Version{1, 0, 54}},
		{Event: stop, Command: install.EventCommand, Timeout: 15, Since: install.Version{1, 0, 38}},
		{Event: stopFailure, Command: install.EventCommand, Timeout: 15, Since: install.Version{2, 1, 78}},
		{Event: preCompact, Command: install.EventCommand, Timeout: 15, Since: install.Version{1, 0, 48}},
		{Event: postCompact, Command: install.EventCommand, Timeout: 15, Since: install.Version{2, 1, 76}},
		{Event: sessionEnd, Command: install.EventCommand, Timeout: 10, Since: install.Version{1, 0, 85}},
		{Event: notification, Command: install.EventCommand, Timeout: 10, Since: install.Version{1, 0, 38}},
		// It may wait for an answer from Slack.
		{Event: permissionRequest, Command: install.EventCommand, Timeout: 3600, Since: install.Version{2, 0, 45}},
	}
}

// client is the Claude Code on PATH.
type client struct {
	install.Client
	onWindows bool
}

func findClient() client { return client{install.FindClient("claude"), runtime.GOOS == "windows"} }

// knows takes a client that was not found for a current one: it is yet to be
// installed, or comes with an editor that keeps it up to date.
func (c client) knows(h install.Hook) bool { return c.Unknown != nil || c.Version.AtLeast(h.Since) }

// runsWithoutShell is false when in doubt, since the shell form works in every version.
// Not so on Windows, where that shell may be PowerShell and a quoted path is no command.
func (c client) runsWithoutShell() bool {
	return c.Version.AtLeast(firstWithoutShell) || c.Unknown != nil && c.onWindows
}

func (c client) handler(h install.Hook, program string) install.Handler {
	handler := install.Handler{Type: "command", Command: program, Args: []string{h.Command}, Timeout: float64(h.Timeout)}
	if !c.runsWithoutShell() {
		handler.Command, handler.Args = install.ShellLine(program, h.Command), nil
	}
	return handler
}

// lacks names the events that the client is too old for.
func (c client) lacks() []string {
	var events []string
	for _, h := range Events() {
		if !c.knows(h) {
			events = append(events, h.Event)
		}
	}
	return events
}
