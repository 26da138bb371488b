//go:build e2e && linux

package rig

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// settleTime is how long a screen must stay as it is to count as waiting. These clients publish no state.
const settleTime = 700 * time.Millisecond

// Other is a client besides Claude Code, on the world's PATH and pointed at its Model.
type Other struct {
	Name string // as --agent takes it
	Dir  string // its own folder

	w        *World
	program  string
	headless []string // what comes before a prompt
	ready    string   // on the screen when it wants a prompt

	// dialog asks for trust at a start, if asks says that it will.
	dialog string
	answer []string
	asks   func() bool
}

func (w *World) other(o Other) *Other {
	w.t.Helper()
	node, err := exec.LookPath("node")
	must(w.t, err)
	w.link("node", node)
	w.link(o.Name, o.program)
	o.w, o.Dir = w, filepath.Join(w.Home, "."+o.Name)
	return &o
}

// Codex sets Codex up. Call it before installing takeover there, as it writes config.toml.
func (w *World) Codex() *Other {
	o := w.other(Other{
		Name: "codex", program: codexClient, headless: []string{"exec", "--dangerously-bypass-hook-trust"}, ready: "Ask Codex",
		dialog: "Hooks need review", answer: []string{Down, Enter},
	})
	o.asks = func() bool {
		return w.ReadFile(filepath.Join(o.Dir, "hooks.json")) != "" && !strings.Contains(w.ReadFile(filepath.Join(o.Dir, "config.toml")), "trusted_hash")
	}
	w.Setenv("SCRIPTED_KEY", dummyKey)
	w.WriteFile(filepath.Join(o.Dir, "config.toml"), fmt.Sprintf(`model_provider = "scripted"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
features.daemon_updates = false
tools.update_plan.enabled = true

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, w.Model.URL, w.Project))
	return o
}

// Copilot sets Copilot CLI up.
func (w *World) Copilot() *Other {
	for name, value := range map[string]string{
		"COPILOT_PROVIDER_BASE_URL": w.Model.URL + "/v1", "COPILOT_PROVIDER_API_KEY": dummyKey,
		"COPILOT_MODEL": "scripted", "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false",
	} {
		w.Setenv(name, value)
	}
	return w.other(Other{
		Name: "copilot", program: copilotClient, headless: []string{"-p"}, ready: "/ commands",
		dialog: "Do you trust", answer: []string{Enter}, asks: func() bool { return true },
	})
}

// Gemini sets Gemini CLI up, with takeover as an MCP server and nothing more. Its tools are mcp_takeover_NAME.
func (w *World) Gemini() *Other {
	o := w.other(Other{Name: "gemini", program: geminiClient, headless: []string{"--yolo", "-p"}, ready: "Type your message"})
	w.Setenv("GEMINI_API_KEY", dummyKey)
	w.Setenv("GOOGLE_GEMINI_BASE_URL", w.Model.URL)
	w.WriteFile(filepath.Join(o.Dir, "trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, w.Project))
	w.WriteFile(filepath.Join(o.Dir, "settings.json"), fmt.Sprintf(`{
		"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-pro"},
		"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}, "privacy": {"usageStatisticsEnabled": false},
		"mcpServers": {"takeover": {"command": %q, "args": ["mcp"]}}}`, Binary()))
	return o
}

// Headless runs one prompt, which must succeed, and returns the last request that it made.
func (o *Other) Headless(prompt string, args ...string) Request {
	o.w.t.Helper()
	return o.w.lastRequestOf(o.w.Command(o.program, slices.Concat(o.headless, []string{prompt}, args)...))
}

// Chat is another client in a terminal.
type Chat struct{ *Terminal }

// Start opens the client in a new terminal, trusts the folder and the hooks, and waits for its prompt.
func (o *Other) Start(args ...string) Chat {
	o.w.t.Helper()
	chat := Chat{o.w.Terminal(o.program, args...)}
	if o.dialog != "" && o.asks() {
		chat.WaitFor(o.dialog) // the prompt box may be drawn before it
		for _, key := range o.answer {
			chat.Settle()
			chat.Type(key)
		}
		o.w.Eventually("the dialog to close", func() bool { return !chat.Shows(o.dialog) })
	}
	chat.WaitFor(o.ready)
	chat.Settle()
	return chat
}

// Settle waits until the screen has stopped changing.
func (c Chat) Settle() {
	c.w.t.Helper()
	last, since := c.Screen(), time.Now()
	c.w.Eventually("the screen to settle", func() bool {
		if now := c.Screen(); now != last {
			last, since = now, time.Now()
		}
		return time.Since(since) > settleTime
	})
}

// Submit types one line and presses Enter. It does not wait for what follows.
func (c Chat) Submit(line string) {
	c.w.t.Helper()
	c.Type(line)
	c.WaitFor(line)
	c.Settle() // an Enter that comes with the text is taken for part of a paste
	c.Type(Enter)
}

// Ask submits a prompt, waits for the screen to settle after it, and returns the turn's first request.
func (c Chat) Ask(line string) Request {
	c.w.t.Helper()
	before := len(c.w.Model.Requests())
	c.Submit(line)
	c.w.Eventually(fmt.Sprintf("a request for %q", line), func() bool { return len(c.w.Model.Requests()) > before })
	c.Settle()
	return c.w.Model.Requests()[before]
}
