package copilot

import (
	"cmp"
	"path/filepath"
	"slices"

	"takeover/internal/install"
	"takeover/internal/install/jsonedit"
)

const hookFileVersion = 1

var newestTested = install.Version{1, 0, 102}

func registered() []install.Hook {
	return []install.Hook{
		{Event: sessionStart, Command: install.StartCommand, Timeout: 15},
		{Event: userPromptSubmit, Command: install.EventCommand, Timeout: 20}, // the first also does the work of the start
		{Event: stop, Command: install.EventCommand, Timeout: 15},
		{Event: errorOccurred, Command: install.EventCommand, Timeout: 15},
		{Event: preCompact, Command: install.EventCommand, Timeout: 15},
		{Event: sessionEnd, Command: install.EventCommand, Timeout: 10},
	}
}

// setup puts takeover into Copilot CLI's files.
type setup struct{}

// files are those in Copilot's folder that we change.
type files struct {
	hooks, servers string
	skills         install.Skills
}

func findFiles() (files, error) {
	dir, err := ownDir()
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	skills := install.Skills{Dir: filepath.Join(dir, "skills"), Sigil: "/"}
	return files{filepath.Join(dir, "hooks", install.Name+".json"), filepath.Join(dir, "mcp-config.json"), skills}, err
}

func (f files) hooksStep(program string) install.Step {
	return install.Step{Target: install.Target{Path: f.hooks}, What: install.WhatHooks, Part: install.JSON(hookEntries{program})}
}

func (f files) serverStep(program string) install.Step {
	entry := install.ServerEntry{Server: install.OurServer(program)}
	entry.Server.Type, entry.Server.Tools = "local", []string{"*"}
	return install.Step{Target: install.Target{Path: f.servers}, What: install.WhatServer, Part: install.JSON(entry)}
}

func (f files) listedServers() install.Servers {
	return install.ServerEntry{}.Servers(install.Peek(f.servers))
}

// Install plans the set-up, or brings an earlier one up to date.
func (setup) Install(p *install.Plan) error {
	f, err := findFiles()
	if err := cmp.Or(err, p.RequireUserScope(New().Title)); err != nil {
		return err
	}
	p.Add(f.hooksStep(p.Program))
	f.skills.Install(p)
	if f.listedServers().Admits(p, f.servers) {
		p.Add(f.serverStep(p.Program))
	}
	return nil
}

// Uninstall plans the removal of what Install added.
func (setup) Uninstall(p *install.Plan) error {
	f, err := findFiles()
	if err := cmp.Or(err, p.RequireUserScope(New().Title)); err != nil {
		return err
	}
	p.UndoMentioned(f.hooksStep(""), f.serverStep(""))
	f.skills.Uninstall(p)
	f.listedServers().NoteLeft(p, f.servers)
	return nil
}

// Inspect checks the set-up, which is the same for every folder.
func (setup) Inspect(_, program string) install.Inspection {
	i := install.Inspection{Program: program, Repair: "run takeover install --agent " + New().Name}
	f, err := findFiles()
	if err != nil {
		i.Add("Copilot CLI", install.Problem, "set HOME or COPILOT_HOME", "%v", err)
		return i
	}
	if !i.CheckHooks(f.hooks, registered(), handlersFor) {
		return i
	}
	if prompt := handlersFor(install.Peek(f.hooks), userPromptSubmit); len(prompt) > 0 {
		i.Prompt, i.PromptEvent = prompt[0], userPromptSubmit
	}
	i.CheckVersion("Version", install.FindClient("copilot"), newestTested)
	f.skills.Inspect(&i)
	if _, err := install.ReadJSON(f.servers); err != nil {
		i.Add(install.WhatServer, install.Problem, "repair the file", "%v", err)
		return i
	}
	name, server := f.listedServers().Ours()
	i.CheckServer(install.WhatServer, name, server, f.servers)
	return i
}

// Active reports whether the hooks are registered.
func (setup) Active(string) bool {
	f, err := findFiles()
	return err == nil && hookEntries{}.Present(install.Peek(f.hooks))
}

// HomeVariable names the variable that moves the client's folder.
func (setup) HomeVariable() string { return "COPILOT_HOME" }

// handler is an element of an event's list.
type handler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash"`
	PowerShell string `json:"powershell"`
	Timeout    int    `json:"timeoutSec"`
}

func asHandler(item jsonedit.Node) install.Handler {
	return install.Handler{Command: item.Get("bash").Text()}
}

func isOurs(item jsonedit.Node) bool { return asHandler(item).Program() != "" }

func handlersFor(file jsonedit.Node, event string) (handlers []install.Handler) {
	for _, item := range file.Get("hooks", event).Items() {
		if isOurs(item) {
			handlers = append(handlers, asHandler(item))
		}
	}
	return handlers
}

// hookEntries is our part of a hook file. That has our name, but the user may have added to it.
type hookEntries struct{ program string }

func (hookEntries) Present(file jsonedit.Node) bool {
	return slices.ContainsFunc(file.Get("hooks").Keys(), func(event string) bool { return len(handlersFor(file, event)) > 0 })
}

func (e hookEntries) Add(file, _ jsonedit.Node) error {
	if !file.Get("version").Exists() {
		file.Set("version", hookFileVersion)
	}
	for _, h := range registered() {
		list, err := file.Array("hooks", h.Event)
		if err != nil {
			return err
		}
		args := []string{h.Command, install.AgentFlag, New().Name}
		want := handler{"command", install.ShellLine(e.program, args...), install.PowerShellLine(e.program, args...), h.Timeout}
		var found handler
		if ours := slices.DeleteFunc(list.Items(), func(item jsonedit.Node) bool { return !isOurs(item) }); len(ours) != 1 || !ours[0].Decode(&found) || found != want {
			list.DeleteItems(isOurs)
			list.Append(want)
		}
	}
	return nil
}

func (e hookEntries) Remove(file, original jsonedit.Node) {
	for _, event := range file.Get("hooks").Keys() {
		if file.Get("hooks", event).DeleteItems(isOurs) {
			file.Prune(original, "hooks", event)
		}
	}
	if !original.Get("version").Exists() && (original.Get("hooks").Exists() || !file.Get("hooks").Exists()) {
		file.Delete("version")
	}
}
