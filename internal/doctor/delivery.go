package doctor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"takeover/internal/install"
	"takeover/internal/rehearsal"
	"takeover/internal/text"
)

// checkDelivery runs the installed SessionStart hook on a made-up handover.
func (r *Report) checkDelivery(inspection install.Inspection) {
	const check = "Delivery"
	argv := append([]string{inspection.Start.Command}, inspection.Start.Args...)
	if inspection.Start.Args == nil {
		shell, err := findShell()
		if err != nil {
			r.add(check, install.Note, "not tried, as no shell was found", "run takeover doctor in Git Bash")
			return
		}
		argv = []string{shell, "-c", inspection.Start.Command}
	}
	stage, err := rehearsal.New()
	if err != nil {
		r.add(check, install.Note, "not tried: "+err.Error(), "set TMPDIR to a folder that you can write")
		return
	}
	defer stage.Close()
	stage.Env = append(stage.Env, "CLAUDE_PLUGIN_ROOT="+inspection.PluginRoot)

	fix := "run takeover install"
	if inspection.PluginRoot != "" {
		fix = "put takeover on PATH, or run takeover install"
	}
	if err := deliver(stage, argv); err != nil {
		r.add(check, install.Problem, "the SessionStart hook failed: "+err.Error(), fix)
		return
	}
	r.add(check, install.OK, "the hook delivered a test handover and marked it read", "")
}

func findShell() (string, error) {
	if runtime.GOOS == "windows" {
		return exec.LookPath("sh")
	}
	return "/bin/sh", nil
}

func deliver(stage *rehearsal.Stage, argv []string) error {
	const file, phrase = "HANDOVER.md", "This entry tests the delivery."
	entry := fmt.Sprintf("---\ncreated: %s\nread: false\n---\n# Session Handover\n\n## Session Summary\n\n%s\n", time.Now().Format(time.RFC3339), phrase)
	if err := stage.WriteFile(file, entry); err != nil {
		return err
	}
	answer, err := stage.Hook(rehearsal.Event{Name: "SessionStart", Source: "startup", Session: "00000000-0000-4000-8000-000000000000"}, argv...)
	if err != nil {
		return err
	}
	if !strings.Contains(answer.ForModel.Context, phrase) {
		return errors.New(strings.TrimSpace("it delivered nothing. " + text.OneLine(answer.ForPerson)))
	}
	if after, err := os.ReadFile(filepath.Join(stage.Project, file)); err != nil || !strings.Contains(string(after), "read: true") {
		return errors.New("it did not mark the handover read")
	}
	return nil
}
