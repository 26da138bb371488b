package claude

import (
	"fmt"
	"os"
	"path/filepath"

	"takeover/internal/repo"
	"takeover/internal/safefile"
)

// scope is where takeover is set up: for the user, or for one project.
type scope struct {
	project string // empty for the user
	dir     string // holds the settings and commands/
}

func userScope() (scope, error) {
	dir, err := Dir()
	if err != nil {
		return scope{}, err
	}
	dir, err = filepath.Abs(dir)
	return scope{dir: dir}, err
}

func projectScope(root string) scope {
	return scope{project: root, dir: filepath.Join(root, ".claude")}
}

// chooseScope returns the scope of the project around dir, or the user's if dir is empty.
func chooseScope(dir string) (scope, error) {
	user, err := userScope()
	if err != nil || dir == "" {
		return user, err
	}
	s := projectScope(projectRoot(dir))
	if s.dir == user.dir || safefile.SameFile(s.dir, user.dir) {
		return scope{}, fmt.Errorf("%s holds your own Claude Code folder and is not a project; leave out --project", s.project)
	}
	return s, nil
}

// projectRoot is where Claude Code keeps local settings for dir: the main
// checkout, even for a linked worktree, and outside git dir itself.
func projectRoot(dir string) string {
	found, err := repo.Find(dir)
	switch {
	case err != nil:
		return dir
	case found.InGit() && filepath.Base(found.Common) == ".git":
		return filepath.Dir(found.Common)
	}
	return found.Root
}

func (s scope) settingsFile() string {
	if s.project != "" {
		return filepath.Join(s.dir, "settings.local.json")
	}
	return filepath.Join(s.dir, "settings.json")
}

// settingsFiles lists what a session started in dir reads, weakest first.
func settingsFiles(dir string) []string {
	var files []string
	if user, err := userScope(); err == nil {
		files = append(files, user.settingsFile())
	}
	if dir == "" {
		return files
	}
	here, root := projectScope(dir), projectScope(projectRoot(dir))
	if shared := filepath.Join(here.dir, "settings.json"); len(files) == 0 || shared != files[0] {
		files = append(files, shared)
	}
	if !safefile.SameFile(here.project, root.project) {
		files = append(files, here.settingsFile())
	}
	return append(files, root.settingsFile())
}

// stateFile is where Claude Code keeps MCP servers, among much else.
func stateFile() (string, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Abs(filepath.Join(dir, ".claude.json"))
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".claude.json"), err
}

func desktopFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "Claude", "claude_desktop_config.json"), err
}
