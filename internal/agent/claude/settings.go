package claude

import (
	"slices"
	"strings"

	"takeover/internal/install"
	"takeover/internal/install/jsonedit"
)

// hooksInSettings reports whether a session started in projectDir runs takeover
// for event through its settings. If so, the plugin's hook must step aside.
func hooksInSettings(projectDir, event string) bool {
	for _, path := range settingsFiles(projectDir) {
		for _, found := range install.OurHooks(install.Peek(path), event) {
			if install.CanRun(found.Program()) && found.MatchesAll() {
				return true
			}
		}
	}
	return false
}

// hooksActive reports whether a session started in projectDir runs takeover's hooks, from its settings or the plugin.
func hooksActive(projectDir string) bool {
	return hooksDisabledBy(projectDir) == "" && (hooksInSettings(projectDir, sessionStart) || enabledPlugin(projectDir) != "")
}

func hasOriginalHook(settings jsonedit.Node) bool {
	return slices.ContainsFunc(install.HandlersOf(settings, sessionStart), func(r install.Registered) bool {
		return strings.Contains(r.Command+" "+strings.Join(r.Args, " "), "takeover.sh")
	})
}

// allowRules let Claude follow a pointer and look up earlier work without asking.
// The search command is not among them, as it can span projects.
func allowRules() []string {
	rules := []string{"Bash(takeover show:*)"}
	for _, tool := range install.ReadOnlyTools() {
		rules = append(rules, "mcp__"+install.Name+"__"+tool)
	}
	return rules
}

func allows(settings jsonedit.Node, rule string) bool {
	return slices.ContainsFunc(settings.Get("permissions", "allow").Items(), func(item jsonedit.Node) bool { return item.Text() == rule })
}

// hookSettings is our part of a settings file.
type hookSettings struct {
	program string
	client  client
}

func (hookSettings) Present(settings jsonedit.Node) bool { return install.HasHooks(settings) }

func (s hookSettings) Add(settings, original jsonedit.Node) error {
	for _, h := range Events() {
		if !s.client.knows(h) {
			install.RemoveHooks(settings, original, h.Event)
		} else if err := install.SetHook(settings, h.Event, s.client.handler(h, s.program)); err != nil {
			return err
		}
	}
	rules, err := settings.Array("permissions", "allow")
	for _, rule := range allowRules() {
		if err == nil && !allows(settings, rule) {
			rules.Append(rule)
		}
	}
	return err
}

func (hookSettings) Remove(settings, original jsonedit.Node) {
	install.RemoveHooks(settings, original, settings.Get("hooks").Keys()...)
	added := func(rule jsonedit.Node) bool {
		if !slices.Contains(allowRules(), rule.Text()) {
			return false
		}
		usersOwn := allows(original, rule.Text()) && !install.HasHooks(original)
		return !usersOwn
	}
	if settings.Get("permissions", "allow").DeleteItems(added) {
		settings.Prune(original, "permissions", "allow")
	}
}

// hooksDisabledBy returns the settings file that turns all hooks off for a session in dir, or "".
func hooksDisabledBy(dir string) string {
	for _, path := range slices.Backward(settingsFiles(dir)) {
		if setting := install.Peek(path).Get("disableAllHooks"); setting.IsTrue() {
			return path
		} else if setting.Exists() {
			break
		}
	}
	return ""
}
