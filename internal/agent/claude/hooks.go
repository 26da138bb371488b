package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"takeover/internal/agent"
	"takeover/internal/install"
	"takeover/internal/process"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

// hooks is Claude Code's side of a hook call.
type hooks struct{}

// Traits says how the client behaves.
func (hooks) Traits() agent.Traits { return agent.Traits{Commands: "/", Colour: true} }

// Current returns the ID of the conversation whose Bash tool runs us.
func (hooks) Current(env agent.Env) (id string, running bool) {
	id = env("CLAUDE_CODE_SESSION_ID")
	return id, id != "" || env("CLAUDECODE") != ""
}

// Reported reads the client's own list of sessions. It covers what no hook reports: an Esc, or a dialog being answered.
func (hooks) Reported(client process.Process) session.Phase {
	return reportedPhase(readReport(client.PID))
}

func clientProcess(env agent.Env) process.Process {
	if pid, err := strconv.Atoi(env("CLAUDE_PID")); err == nil {
		return process.Of(pid)
	}
	return agent.Caller("claude", "node")
}

// exposeProgram puts this binary on the Bash tool's PATH, so that the command
// which a pointer names works wherever takeover was installed.
func exposeProgram(env agent.Env) error {
	envFile := env("CLAUDE_ENV_FILE")
	if envFile == "" {
		return nil
	}
	program, err := install.Program()
	if err != nil {
		return err
	}
	dir := filepath.Dir(program)
	if slices.Contains(filepath.SplitList(env("PATH")), dir) {
		return nil
	}
	// Git Bash spells C:\bin as /c/bin.
	if drive := filepath.VolumeName(dir); strings.HasSuffix(drive, ":") {
		dir = "/" + strings.ToLower(drive[:1]) + filepath.ToSlash(dir[len(drive):])
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, safefile.PrivateFile)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "export PATH=\"$PATH\":%s\n", install.ShellQuote(dir))
	return cmp.Or(err, file.Close())
}
