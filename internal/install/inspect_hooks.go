package install

import (
	"fmt"
	"slices"
	"strings"
)

// placed is a hook of ours with the settings file that holds it.
type placed struct {
	registered
	file string
}

// hooksFor lists our hooks for an event as Claude Code runs them: those spelled alike, once.
func (i *inspector) hooksFor(event string) []placed {
	var found []placed
	for _, path := range settingsFiles(i.dir) {
		for _, r := range ourHooks(peek(path), event) {
			if !slices.ContainsFunc(found, func(p placed) bool { return p.Command == r.Command && slices.Equal(p.Args, r.Args) }) {
				found = append(found, placed{r, path})
			}
		}
	}
	return found
}

// checkHooks reports whether takeover is set up at all.
func (i *inspector) checkHooks() bool {
	const check = "Hooks"
	before, count, file := len(i.Findings), 0, ""
	var missing []string
	for _, h := range Hooks() {
		found := i.hooksFor(h.Event)
		if len(found) == 0 {
			if i.client.knows(h) && i.plugin == "" {
				missing = append(missing, h.Event)
			}
			continue
		}
		count, file = count+1, found[0].file
		fault, fix := i.faultOf(h, found)
		if fault == "" && h.Event == startEvent {
			i.Start = found[0].Handler
		}
		if fault != "" && !slices.ContainsFunc(i.Findings, func(f Finding) bool { return f.Detail == fault }) {
			i.add(check, Problem, fix, "%s", fault)
		}
	}
	switch {
	case count == 0 && i.plugin == "":
		i.add(check, Problem, i.reinstall, "takeover is not set up in Claude Code")
		return false
	case len(i.hooksFor(startEvent)) == 0 && i.plugin != "":
		i.checkPlugin()
	case len(missing) > 0:
		i.add(check, i.statusWithout(missing), i.reinstall, "not registered for %s", strings.Join(missing, ", "))
	case len(i.Findings) == before:
		i.add(check, OK, "", "%d events in %s", count, file)
	}
	if found, err := locate(i.Start.program()); err == nil && !sameFile(found, i.program) {
		i.add(check, Note, "to use this one, "+i.reinstall, "they run another copy of takeover, %s", found)
	}
	return true
}

// statusWithout allows for an install made for an older client than the one that cannot be asked now.
func (i *inspector) statusWithout(events []string) Status {
	for _, h := range Hooks() {
		if slices.Contains(events, h.Event) && (i.client.unknown == nil || !h.since.atLeast(version{2})) {
			return Problem
		}
	}
	return Note
}

func (i *inspector) faultOf(h Hook, found []placed) (fault, fix string) {
	for _, p := range found {
		if _, err := locate(p.program()); err != nil {
			return fmt.Sprintf("%s runs %s, which is gone or cannot be run", p.file, p.program()), i.repair(p)
		}
	}
	switch p := found[len(found)-1]; {
	case len(found) > 1:
		return fmt.Sprintf("%s registers takeover a second time, so hooks run twice", p.file), i.repair(p)
	case !p.matchesAll():
		return fmt.Sprintf("%s runs only for the matcher %q", h.Event, p.matcher), i.repair(p)
	case !i.client.knows(h) || i.client.unknown == nil && p.Args != nil && !i.client.runsWithoutShell():
		return fmt.Sprintf("%s was written for a newer Claude Code than %s", p.file, i.client.version), i.repair(p)
	}
	return "", ""
}

func (i *inspector) repair(p placed) string {
	switch files := settingsFiles(i.dir); p.file {
	case files[0]:
		return "run takeover install"
	case files[len(files)-1]:
		return "run takeover install --project"
	}
	return "remove takeover's hooks from that file, then " + i.reinstall
}

func (i *inspector) checkPlugin() {
	if i.Start, i.PluginRoot = pluginStartHook(i.plugin); i.PluginRoot == "" {
		i.add("Hooks", Problem, "run claude plugin install "+i.plugin, "the plugin is enabled, but Claude Code has no copy of it")
		return
	}
	i.add("Hooks", OK, "", "from the plugin %s", i.plugin)
}
