package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/install"
)

// enabledPlugin returns the id of the takeover plugin, from any marketplace, if it is on for a session in dir.
func enabledPlugin(dir string) string {
	var decided []string
	for _, path := range slices.Backward(settingsFiles(dir)) {
		plugins := install.Peek(path).Get("enabledPlugins")
		for _, id := range plugins.Keys() {
			if strings.HasPrefix(id, install.Name+"@") && plugins.Get(id).IsTrue() && !slices.Contains(decided, id) {
				return id
			}
		}
		decided = append(decided, plugins.Keys()...)
	}
	return ""
}

// pluginStartHook returns the SessionStart hook of Claude Code's copy of a plugin, and that copy's folder.
func pluginStartHook(id string) (hook install.Handler, root string) {
	index, err := Dir("plugins", "installed_plugins.json")
	if err != nil {
		return install.Handler{}, ""
	}
	for _, installed := range install.Peek(index).Get("plugins", id).Items() {
		root = installed.Get("installPath").Text()
		if found := install.HandlersOf(install.Peek(filepath.Join(root, "hooks", "hooks.json")), sessionStart); len(found) > 0 {
			return found[0].Handler, root
		}
	}
	return install.Handler{}, ""
}
