package doctor

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"takeover/internal/install"
	"takeover/internal/text"
)

// hookInput is as much as every agent's hooks need.
type hookInput struct {
	Event   string `json:"hook_event_name,omitempty"` // the start hook knows its own
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
}

// checkDelivery runs the installed hooks on a made-up handover.
func checkDelivery(i *install.Inspection) {
	const check = "Delivery"
	if commandOf(i.Start)[0] == "sh" && !install.CanRun("sh") {
		i.Add(check, install.Note, "run takeover doctor in Git Bash", "not tried, as no shell was found")
		return
	}
	scratch, err := NewScratch()
	if err != nil {
		i.Add(check, install.Note, "set TMPDIR to a folder that you can write", "not tried: %v", err)
		return
	}
	defer scratch.Close()
	scratch.Env = append(scratch.Env, i.StartEnv...)
	if err := deliver(scratch, i); err != nil {
		i.Add(check, install.Problem, i.Repair, "the start hook failed: %v", err)
		return
	}
	i.Add(check, install.OK, "", "the hook delivered a test handover and marked it read")
}

// commandOf does without a shell on Windows, which has several, unless the hook is the plugin's launcher.
func commandOf(hook install.Handler) []string {
	switch {
	case hook.Args == nil && runtime.GOOS != "windows":
		return []string{"/bin/sh", "-c", hook.Command}
	case hook.Args == nil && hook.Program() == "":
		return []string{"sh", "-c", hook.Command}
	}
	return hook.Words()
}

func runHook(scratch *Scratch, hook install.Handler, event string) (answer string, err error) {
	input, err := json.Marshal(hookInput{event, "00000000-0000-4000-8000-000000000000", scratch.Project})
	if err != nil {
		return "", err
	}
	return scratch.Run(input, commandOf(hook)...)
}

func deliver(scratch *Scratch, i *install.Inspection) error {
	const file, phrase = "HANDOVER.md", "This entry tests the delivery."
	entry := fmt.Sprintf("---\ncreated: %s\nread: false\n---\n# Session Handover\n\n## Session Summary\n\n%s\n", time.Now().Format(time.RFC3339), phrase)
	if err := scratch.WriteFile(file, entry); err != nil {
		return err
	}
	answer, err := runHook(scratch, i.Start, "")
	if err == nil && answer == "" && i.PromptEvent != "" {
		answer, err = runHook(scratch, i.Prompt, i.PromptEvent)
	}
	switch {
	case err != nil:
		return err
	case !strings.Contains(answer, phrase):
		return errors.New(strings.TrimSpace("it delivered nothing. " + text.Clip(text.OneLine(answer), quoteUnits)))
	case !strings.HasPrefix(answer, "{"): // a shell's greeting, say, which makes a client drop the rest
		return fmt.Errorf("its output is not hook JSON: %s", text.Clip(text.OneLine(answer), quoteUnits))
	}
	if after, err := os.ReadFile(filepath.Join(scratch.Project, file)); err != nil || !strings.Contains(string(after), "read: true") {
		return errors.New("it did not mark the handover read")
	}
	return nil
}
