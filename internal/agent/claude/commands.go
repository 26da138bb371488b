package claude

import (
	"path/filepath"
	"strings"

	"takeover/internal/install"
	"takeover/templates"
)

// fullName is what a command is called when the user has one of its short name. The plugin's have the same form.
func fullName(c templates.Command) string { return install.Name + ":" + c.Name }

// commandIsOurs reports whether /name runs takeover's command in a session
// started in projectDir. If no file has that name, only the plugin can answer to it.
func commandIsOurs(projectDir, name string) bool {
	files := commandFiles(projectDir, name)
	return len(files) == 0 || install.HasMarker(files[0])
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
			if install.Exists(filepath.Join(at, ".git")) || at == filepath.Dir(at) {
				break
			}
		}
		scopes = append(scopes, projectScope(projectRoot(dir)))
	}
	var skills, commands []string
	for _, s := range scopes {
		if path := filepath.Join(s.dir, "skills", name, "SKILL.md"); install.Exists(path) {
			skills = append(skills, path)
		}
		if path := s.commandFile(name); install.Exists(path) {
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
		if !install.HasMarker(path) {
			return path
		}
	}
	return ""
}
