package claude

import (
	"fmt"
	"slices"
	"strings"

	"takeover/internal/install"
)

// placed is a hook of ours with the settings file that holds it.
type placed struct {
	install.Registered
	file string
}

// hooksFor lists our hooks for an event as Claude Code runs them: those spelled alike, once.
func (i *inspector) hooksFor(event string) []placed {
	var found []placed
	for _, path := range settingsFiles(i.dir) {
		for _, r := range install.OurHooks(install.Peek(path), event) {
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
	for _, h := range Events() {
		found := i.hooksFor(h.Event)
		if len(found) == 0 {
			if i.client.knows(h) && i.plugin == "" {
				missing = append(missing, h.Event)
			}
			continue
		}
		count, file = count+1, found[0].file
		fault, fix := i.faultOf(h, found)
		if fault == "" && h.Event == sessionStart {
			i.Start = found[0].Handler
		}
		if fault != "" && !slices.ContainsFunc(i.Findings, func(f install.Finding) bool { return f.Detail == fault }) {
			i.Add(check, install.Problem, fix, "%s", fault)
		}
	}
	switch {
	case count == 0 && i.plugin == "":
		i.Add(check, install.Problem, i.Repair, "takeover is not set up in Claude Code")
		i.Absent = true
		return false
	case len(i.hooksFor(sessionStart)) == 0 && i.plugin != "":
		i.checkPlugin()
	case len(missing) > 0:
		i.Add(check, i.statusWithout(missing), i.Repair, "not registered for %s", strings.Join(missing, ", "))
	case len(i.Findings) == before:
		i.Add(check, install.OK, "", "%d events in %s", count, file)
	}
	i.CheckCopy()
	return true
}

// statusWithout allows for an install made for an older client than the one that cannot be asked now.
func (i *inspector) statusWithout(events []string) install.Status {
	for _, h := range Events() {
		if slices.Contains(events, h.Event) && (i.client.Unknown == nil || !h.Since.AtLeast(install.Version{2})) {
			return install.Problem
		}
	}
	return install.Note
}

func (i *inspector) faultOf(h install.Hook, found []placed) (fault, fix string) {
	for _, p := range found {
		if !install.CanRun(p.Program()) {
			return fmt.Sprintf("%s runs %s, which is gone or cannot be run", p.file, p.Program()), i.repair(p)
		}
	}
	switch p := found[len(found)-1]; {
	case len(found) > 1:
		return fmt.Sprintf("%s registers takeover a second time, so hooks run twice", p.file), i.repair(p)
	case !p.MatchesAll():
		return fmt.Sprintf("%s runs only for the matcher %q", h.Event, p.Matcher), i.repair(p)
	case !i.client.knows(h) || i.client.Unknown == nil && p.Args != nil && !i.client.runsWithoutShell():
		return fmt.Sprintf("%s was written for a newer Claude Code than %s", p.file, i.client.Version), i.repair(p)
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
	return "remove takeover's hooks from that file, then " + i.Repair
}

func (i *inspector) checkPlugin() {
	if i.Start, i.pluginRoot = pluginStartHook(i.plugin); i.pluginRoot == "" {
		i.Add("Hooks", install.Problem, "run claude plugin install "+i.plugin, "the plugin is enabled, but Claude Code has no copy of it")
		return
	}
	i.Add("Hooks", install.OK, "", "from the plugin %s", i.plugin)
}
