package codex

import (
	"cmp"
	"path/filepath"
	"runtime"

	"takeover/internal/install"
	"takeover/internal/install/jsonedit"
	"takeover/templates"
)

// contextLimit is in tokens of 4 bytes. The default would cut a brief in Japanese to a third.
const contextLimit = 10_000

var newestTested = install.Version{0, 177, 4}

// registered lists our hooks. Codex asks the user to trust a hook again after any change to it, so leave them as they are.
func registered() []install.Hook {
	return []install.Hook{
		{Event: sessionStart, Command: install.StartCommand, Timeout: 15},
		{Event: userPromptSubmit, Command: install.EventCommand, Timeout: 10},
		{Event: stop, Command: install.EventCommand, Timeout: 15},
		{Event: interrupt, Command: install.EventCommand, Timeout: 3},
		{Event: preCompact, Command: install.EventCommand, Timeout: 15},
		{Event: sessionEnd, Command: install.EventCommand, Timeout: 3}, // more draws a warning
	}
}

// setup puts takeover into Codex's files.
type setup struct{}

// files are those in Codex's folder that we change.
type files struct {
	hooks, config string
	// Not in ~/.agents/skills, where agents that do not run our hooks would offer them.
	skills install.Skills
}

func findFiles() (files, error) {
	dir, err := ownDir()
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	return files{filepath.Join(dir, "hooks.json"), filepath.Join(dir, "config.toml"), install.Skills{
		Dir: filepath.Join(dir, "skills"), Sigil: "$", Arguments: "what follows the command in the user's message.",
		Companion:     filepath.Join("agents", "openai.yaml"),
		CompanionText: "# " + templates.Marker + "\npolicy:\n  allow_implicit_invocation: false\n",
	}}, err
}

func (f files) hooksStep(program string) install.Step {
	return install.Step{Target: install.Target{Path: f.hooks}, What: install.WhatHooks, Part: install.JSON(hookEntries{program})}
}

func (f files) serverStep(o install.Options) install.Step {
	return install.Step{Target: install.Target{Path: f.config}, What: install.WhatServer, Part: serverPart(o)}
}

// Install plans the set-up, or brings an earlier one up to date.
func (setup) Install(p *install.Plan) error {
	f, err := findFiles()
	if err := cmp.Or(err, p.RequireUserScope(New().Title)); err != nil {
		return err
	}
	p.Add(f.hooksStep(p.Program))
	f.skills.Install(p)
	settings, _ := readSettings(f.config) // the step reports a broken file
	if settings.Servers.Admits(p, f.config) {
		p.Add(f.serverStep(p.Options))
	}
	if settings.hooksOff() {
		p.Note("No hook runs until you turn the hooks feature on in %s.", f.config)
	}
	p.Then = func() {
		if untrusted, changed := settings.distrust(f.hooks); len(untrusted)+len(changed) > 0 {
			p.Note("At its next start, Codex asks you to trust these hooks. Until you do, it skips them.")
		}
	}
	return nil
}

// Uninstall plans the removal of what Install added.
func (setup) Uninstall(p *install.Plan) error {
	f, err := findFiles()
	if err := cmp.Or(err, p.RequireUserScope(New().Title)); err != nil {
		return err
	}
	p.UndoMentioned(f.hooksStep(""), f.serverStep(p.Options))
	f.skills.Uninstall(p)
	settings, _ := readSettings(f.config)
	settings.Servers.NoteLeft(p, f.config)
	return nil
}

// Inspect checks the set-up, which is the same for every folder.
func (setup) Inspect(_, program string) install.Inspection {
	i := install.Inspection{Program: program, Repair: "run takeover install --agent " + New().Name}
	f, err := findFiles()
	if err != nil {
		i.Add("Codex", install.Problem, "set HOME or CODEX_HOME", "%v", err)
		return i
	}
	if !i.CheckHooks(f.hooks, registered(), handlersFor) {
		return i
	}
	i.CheckVersion("Version", install.FindClient("codex"), newestTested)
	f.skills.Inspect(&i)
	settings, err := readSettings(f.config)
	if err != nil {
		i.Add("Settings", install.Problem, "repair the file", "%v", err)
		return i
	}
	settings.checkTrust(&i, f)
	name, server := settings.Servers.Ours()
	i.CheckServer(install.WhatServer, name, server, f.config)
	return i
}

// Active reports whether the hooks are registered. They may be waiting for the user's trust, which the next start asks for.
func (setup) Active(string) bool {
	f, err := findFiles()
	return err == nil && install.HasHooks(install.Peek(f.hooks))
}

// HomeVariable names the variable that moves the client's folder.
func (setup) HomeVariable() string { return "CODEX_HOME" }

func skillIsOurs(name string) bool {
	f, err := findFiles()
	return err == nil && f.skills.Has(name)
}

func handlersFor(file jsonedit.Node, event string) (handlers []install.Handler) {
	for _, found := range install.OurHooks(file, event) {
		handlers = append(handlers, found.Handler)
	}
	return handlers
}

// hookEntries is our part of hooks.json.
type hookEntries struct{ program string }

func (hookEntries) Present(file jsonedit.Node) bool { return install.HasHooks(file) }

func (e hookEntries) Add(file, _ jsonedit.Node) error {
	spell := install.ShellLine // Codex runs a hook in the user's shell
	if runtime.GOOS == "windows" {
		spell = install.PowerShellLine
	}
	for _, h := range registered() {
		handler := install.Handler{Type: "command", Command: spell(e.program, h.Command, install.AgentFlag, New().Name), Timeout: float64(h.Timeout)}
		if h.Event == sessionStart || h.Event == userPromptSubmit {
			handler.ContextLimit = contextLimit
		}
		if err := install.SetHook(file, h.Event, handler); err != nil {
			return err
		}
	}
	return nil
}

func (hookEntries) Remove(file, original jsonedit.Node) {
	install.RemoveHooks(file, original, file.Get("hooks").Keys()...)
}
