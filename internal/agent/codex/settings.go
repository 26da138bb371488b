package codex

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"takeover/internal/agent"
	"takeover/internal/install"
	"takeover/internal/install/tomledit"
	"takeover/internal/safefile"
)

// settings is what we read of config.toml.
type settings struct {
	Servers  install.Servers `toml:"mcp_servers"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]hookState `toml:"state"` // by FILE:event:GROUP:INDEX
	} `toml:"hooks"`
}

// hookState is the user's answer about one hook.
type hookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool  `toml:"enabled"`
}

func readSettings(path string) (s settings, err error) {
	data, err := install.ReadFile(path)
	if err != nil {
		return s, err
	}
	if err := tomledit.Decode(string(data), &s); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s settings) hooksOff() bool { return s.Features.Hooks != nil && !*s.Features.Hooks }

// serverPart is our part of config.toml. Of an entry that is there, it changes only the command.
func serverPart(o install.Options) install.Part {
	return func(before, original []byte, undo bool) (install.Edit, error) {
		var s settings
		file, table := string(before), tomledit.Table{"mcp_servers", install.Name}
		err := tomledit.Decode(file, &s)
		name, program := s.Servers.Ours()
		present := name == install.Name
		switch {
		case err != nil:
		case undo && present:
			file, err = table.Remove(file)
		case !undo && present && program != o.Program:
			file, err = table.Set(file, "command", o.Program)
		case !undo && name == "" && !s.Servers.NameTaken():
			file, err = table.Append(file, serverLines(o)...)
		default:
			return install.Edit{After: before, Present: present}, nil
		}
		return install.Edit{After: []byte(file), Present: present, Hollow: file == "" && len(bytes.TrimSpace(original)) == 0}, err
	}
}

func serverLines(o install.Options) []string {
	lines := []string{tomledit.Line("command", o.Program), tomledit.Line("args", []string{install.ServerCommand})}
	if len(o.Variables) > 0 { // Codex passes on hardly any others
		lines = append(lines, tomledit.Line("env_vars", o.Variables))
	}
	for _, tool := range install.ReadOnlyTools() {
		lines = append(lines, tomledit.Line("tools."+tool+".approval_mode", "approve"))
	}
	return lines
}

// distrust lists the events whose hook the user has not allowed, and those that were allowed in another form.
func (s settings) distrust(hooksFile string) (untrusted, changed []string) {
	file := install.Peek(hooksFile)
	// Codex may name the file by another path that leads to it.
	spelled := hooksFile
	for key := range s.Hooks.State {
		if path, _, ok := strings.Cut(key, ":session_start:"); ok && safefile.SameFile(path, hooksFile) {
			spelled = path
		}
	}
	for _, h := range registered() {
		for _, found := range install.OurHooks(file, h.Event) {
			event := snakeCase(h.Event)
			switch state := s.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", spelled, event, found.Group, found.Index)]; {
			case state.TrustedHash == "", state.Enabled != nil && !*state.Enabled:
				untrusted = append(untrusted, h.Event)
			case state.TrustedHash != trustHash(event, found.Handler):
				changed = append(changed, h.Event)
			}
		}
	}
	return untrusted, changed
}

func (s settings) checkTrust(i *install.Inspection, f files) {
	const check, fix = "Trust", "start codex and trust the hooks when it asks, or in /hooks"
	switch untrusted, changed := s.distrust(f.hooks); {
	case s.hooksOff():
		i.Add(check, install.Problem, "remove hooks = false from [features] there", "%s turns all hooks off", f.config)
	case len(untrusted) > 0:
		i.Add(check, install.Problem, fix, "Codex has not yet trusted the hooks for %s, so it skips them", strings.Join(untrusted, ", "))
	case len(changed) > 0: // or a newer Codex sums them up in another way
		i.Add(check, install.Note, fix, "the hooks for %s seem to have changed since Codex trusted them", strings.Join(changed, ", "))
	default:
		i.Add(check, install.OK, "", "Codex trusts the hooks")
	}
}

// trustHash is how Codex remembers a hook: a sum of its JSON, with sorted keys. We only ever compare it.
func trustHash(event string, h install.Handler) string {
	type handler struct {
		ContextLimit int     `json:"additionalContextLimit,omitempty"`
		Async        bool    `json:"async"`
		Command      string  `json:"command"`
		Timeout      float64 `json:"timeout"`
		Type         string  `json:"type"`
	}
	identity := agent.OutputLine(struct {
		Event string    `json:"event_name"`
		Hooks []handler `json:"hooks"`
	}{event, []handler{{h.ContextLimit, false, h.Command, h.Timeout, h.Type}}})
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(identity)))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for at, r := range name {
		if at > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
