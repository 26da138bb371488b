package install

import (
	"os"
	"path/filepath"
	"strings"

	"takeover/internal/text"
	"takeover/templates"
)

// Command is a slash command.
type Command struct{ Name, Text string }

// Commands lists what install and the plugin provide.
func Commands() []Command {
	return []Command{{"handover", templates.Handover}, {"takeover", templates.Takeover}}
}

// fullName is what a command is called when the user has one of its short name. The plugin's have the same form.
func (c Command) fullName() string { return Name + ":" + c.Name }

// CommandIsOurs reports whether /name runs takeover's command in a session
// started in projectDir. If no file has that name, only the plugin can answer to it.
func CommandIsOurs(projectDir, name string) bool {
	files := commandFiles(projectDir, name)
	return len(files) == 0 || hasMarker(files[0])
}

// commandFiles lists the files that define /name for a session in dir, in the
// order of Claude Code's preference: skills before commands, the user's before a project's.
func commandFiles(dir, name string) []string {
	var scopes []scope
	if user, err := userScope(); err == nil {
		scopes = append(scopes, user)
	}
	if dir != "" {
		for at := dir; ; at = filepath.Dir(at) {
			scopes = append(scopes, projectScope(at))
			if exists(filepath.Join(at, ".git")) || at == filepath.Dir(at) {
				break
			}
		}
		scopes = append(scopes, projectScope(projectRoot(dir)))
	}
	var skills, commands []string
	for _, s := range scopes {
		if path := filepath.Join(s.dir, "skills", name, "SKILL.md"); exists(path) {
			skills = append(skills, path)
		}
		if path := s.commandFile(name); exists(path) {
			commands = append(commands, path)
		}
	}
	return append(skills, commands...)
}

func (s scope) commandFile(name string) string {
	return filepath.Join(s.dir, "commands", strings.ReplaceAll(name, ":", "/")+".md")
}

// usersOwn returns a file of the user's that defines /name, or "".
func usersOwn(dir, name string) string {
	for _, path := range commandFiles(dir, name) {
		if !hasMarker(path) {
			return path
		}
	}
	return ""
}

func hasMarker(path string) bool {
	data, err := readFile(path)
	if err != nil {
		return false
	}
	content, err := text.Decode(data)
	return err == nil && strings.Contains(content, templates.Marker)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
