// Plugin writes the Claude Code plugin and its marketplace file, from the
// commands and hooks that install uses. Run it from the root of the checkout.
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"takeover/internal/agent/claude"
	"takeover/internal/install"
	"takeover/templates"
)

const (
	pluginDir   = "plugin"
	launchFile  = pluginDir + "/launch.sh" // the one file that is written by hand
	launcher    = "${CLAUDE_PLUGIN_ROOT}/launch.sh"
	description = "Carry work, rules and decisions into the next conversation, and search earlier ones. Needs the takeover program."
)

type owner struct {
	Name string `json:"name"`
}

type manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      owner  `json:"author"`
}

type marketplace struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Owner       owner     `json:"owner"`
	Plugins     []listing `json:"plugins"`
}

type listing struct {
	Name        string `json:"name"`
	Source      string `json:"source"`
	Description string `json:"description"`
}

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, "plugin:", err)
		os.Exit(1)
	}
}

func write() error {
	script, err := os.ReadFile(launchFile)
	if err != nil {
		return fmt.Errorf("%w; run this from the root of the checkout", err)
	}
	files := generate(string(script))
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns each file's content by its path in the checkout.
func generate(launchScript string) map[string]string {
	files := map[string]string{
		launchFile:                      launchScript,
		pluginDir + "/hooks/hooks.json": toJSON(map[string]map[string][]install.Group{"hooks": hooks()}),
		pluginDir + "/.mcp.json": toJSON(map[string]map[string]install.Server{
			"mcpServers": {install.Name: {Command: "sh", Args: []string{launcher, claude.PluginServerCommand}}},
		}),
	}
	// Only a skill with a name answers to /handover. A plugin's command would be /takeover:handover alone.
	for _, command := range templates.Commands() {
		files[pluginDir+"/skills/"+command.Name+"/SKILL.md"] = command.Skill()
	}
	authors := owner{"The takeover authors"}
	files[pluginDir+"/.claude-plugin/plugin.json"] = toJSON(manifest{install.Name, versionOf(files), description, authors})
	files[".claude-plugin/marketplace.json"] = toJSON(marketplace{
		install.Name, "The takeover plugin", authors, []listing{{install.Name, "./" + pluginDir, description}},
	})
	return files
}

// hooks use the shell form, which every version of Claude Code runs, on Windows in Git Bash.
func hooks() map[string][]install.Group {
	events := map[string][]install.Group{}
	for _, h := range claude.Events() {
		command := fmt.Sprintf(`exec sh "%s" %s --plugin`, launcher, h.Command)
		events[h.Event] = []install.Group{{Hooks: []install.Handler{{Type: "command", Command: command, Timeout: float64(h.Timeout)}}}}
	}
	return events
}

// versionOf follows the content, because Claude Code refreshes its copy of a plugin only when the version changes.
func versionOf(files map[string]string) string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sum.Write([]byte(path + "\x00" + files[path] + "\x00"))
	}
	return fmt.Sprintf("0.1.0-h%x", sum.Sum(nil)[:4])
}

func toJSON(v any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return out.String()
}
