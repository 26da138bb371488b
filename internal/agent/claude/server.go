package claude

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"takeover/internal/install"
	"takeover/internal/install/jsonedit"
	"takeover/internal/safefile"
)

// PluginServerCommand is the subcommand that the plugin starts as its MCP server.
const PluginServerCommand = "plugin-mcp"

// staleLock is the age at which Claude Code itself takes a lock for abandoned.
const staleLock = 10 * time.Second

// serverEntry is our server in .claude.json, for one project or, if that is empty, for all.
func serverEntry(program, project string) install.ServerEntry {
	entry := install.ServerEntry{Server: install.OurServer(program)}
	if project != "" {
		entry.Within = []string{"projects", filepath.ToSlash(project)}
	}
	return entry
}

// registeredServer returns the name and binary of the takeover server that a session in dir gets outside the plugin.
func registeredServer(state jsonedit.Node, dir string) (name, program string) {
	if dir != "" {
		if name, program = serverEntry("", projectRoot(dir)).Servers(state).Ours(); name != "" {
			return name, program
		}
	}
	return serverEntry("", "").Servers(state).Ours()
}

// ServerInSettings reports whether the session that started this process has the MCP
// server without the plugin. If so, the plugin's server must offer no tools.
func ServerInSettings() bool { return serverInSettings(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), ".")) }

func serverInSettings(projectDir string) bool {
	path, _ := stateFile() // with no such file, there is no server
	_, program := registeredServer(install.Peek(path), projectDir)
	return install.CanRun(program)
}

// lockLikeClaude takes the lock under which running sessions rewrite .claude.json: a folder beside it.
func lockLikeClaude(path string) (unlock func(), err error) {
	lock := path + ".lock"
	if err := os.MkdirAll(filepath.Dir(path), safefile.PrivateDir); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(install.LockWait); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if err := os.Mkdir(lock, safefile.PrivateDir); !errors.Is(err, fs.ErrExist) {
			return func() { _ = os.Remove(lock) }, err
		}
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			_ = os.Remove(lock)
		}
	}
	return nil, fmt.Errorf("%s is %w; try again", path, safefile.ErrLocked)
}
