package install

import (
	"slices"
	"strings"

	"takeover/internal/install/jsonedit"
)

// allowRule lets Claude follow a pointer without asking. show changes nothing.
const allowRule = "Bash(takeover show:*)"

// HooksInSettings reports whether a session started in projectDir runs takeover
// for event through its settings. If so, the plugin's hook must step aside.
func HooksInSettings(projectDir, event string) bool {
	for _, path := range settingsFiles(projectDir) {
		for _, found := range ourHooks(peek(path), event) {
			if _, err := locate(found.program()); err == nil && found.matchesAll() {
				return true
			}
		}
	}
	return false
}

// HooksActive reports whether a session started in projectDir runs takeover's hooks, from its settings or the plugin.
func HooksActive(projectDir string) bool {
	return hooksDisabledBy(projectDir) == "" && (HooksInSettings(projectDir, startEvent) || enabledPlugin(projectDir) != "")
}

// registered is a handler found in settings.
type registered struct {
	Handler
	matcher string
}

func (r registered) matchesAll() bool { return r.matcher == "" || r.matcher == "*" }

func handlersOf(settings jsonedit.Node, event string) []registered {
	var found []registered
	for _, group := range settings.Get("hooks", event).Items() {
		for _, item := range group.Get("hooks").Items() {
			if r := (registered{matcher: group.Get("matcher").Text()}); item.Decode(&r.Handler) {
				found = append(found, r)
			}
		}
	}
	return found
}

func ourHooks(settings jsonedit.Node, event string) []registered {
	return slices.DeleteFunc(handlersOf(settings, event), func(r registered) bool { return r.program() == "" })
}

func hasOriginalHook(settings jsonedit.Node) bool {
	return slices.ContainsFunc(handlersOf(settings, startEvent), func(r registered) bool {
		return strings.Contains(r.Command+" "+strings.Join(r.Args, " "), "takeover.sh")
	})
}

// hookSettings is our part of a settings file.
type hookSettings struct {
	program string
	client  client
}

func (hookSettings) present(settings jsonedit.Node) bool {
	return slices.ContainsFunc(settings.Get("hooks").Keys(), func(event string) bool {
		return len(ourHooks(settings, event)) > 0
	})
}

func (s hookSettings) add(settings, original jsonedit.Node) error {
	for _, h := range Hooks() {
		want := h.handler(s.program, s.client)
		found := ourHooks(settings, h.Event)
		if s.client.knows(h) && len(found) == 1 && found[0].matchesAll() && found[0].equal(want) {
			continue
		}
		removed := removeHooks(settings, h.Event)
		if !s.client.knows(h) {
			if removed {
				settings.Prune(original, "hooks", h.Event)
			}
			continue
		}
		groups, err := settings.Array("hooks", h.Event)
		if err != nil {
			return err
		}
		groups.Append(Group{Hooks: []Handler{want}})
	}
	rules, err := settings.Array("permissions", "allow")
	if err == nil && !hasAllowRule(settings) {
		rules.Append(allowRule)
	}
	return err
}

func (s hookSettings) remove(settings, original jsonedit.Node) {
	for _, event := range settings.Get("hooks").Keys() {
		if removeHooks(settings, event) {
			settings.Prune(original, "hooks", event)
		}
	}
	if usersOwn := hasAllowRule(original) && !s.present(original); usersOwn {
		return
	}
	if settings.Get("permissions", "allow").DeleteItems(isAllowRule) {
		settings.Prune(original, "permissions", "allow")
	}
}

// removeHooks takes our handlers out of event's groups, and drops a group that held nothing else.
func removeHooks(settings jsonedit.Node, event string) (removed bool) {
	settings.Get("hooks", event).DeleteItems(func(group jsonedit.Node) bool {
		heldOurs := group.Get("hooks").DeleteItems(func(item jsonedit.Node) bool {
			var handler Handler
			return item.Decode(&handler) && handler.program() != ""
		})
		removed = removed || heldOurs
		return heldOurs && group.Get("hooks").IsEmpty()
	})
	return removed
}

func isAllowRule(rule jsonedit.Node) bool { return rule.Text() == allowRule }

func hasAllowRule(settings jsonedit.Node) bool {
	return slices.ContainsFunc(settings.Get("permissions", "allow").Items(), isAllowRule)
}

// hooksDisabledBy returns the settings file that turns all hooks off for a session in dir, or "".
func hooksDisabledBy(dir string) string {
	for _, path := range slices.Backward(settingsFiles(dir)) {
		if setting := peek(path).Get("disableAllHooks"); setting.IsTrue() {
			return path
		} else if setting.Exists() {
			break
		}
	}
	return ""
}
