//go:build unix

package codex

import (
	"fmt"
	"strings"
	"testing"

	"takeover/internal/install"
	"takeover/internal/install/installtest"
	"takeover/internal/process"
)

func TestHooksStayAsUsersTrustedThem(t *testing.T) {
	edit, err := files{}.hooksStep("/bin/takeover").Rewrite([]byte(`{"a":1}`), nil)
	entry := func(event, command string, timeout int, more string) string {
		return fmt.Sprintf(`%q:[{"hooks":[{"type":"command","command":"/bin/takeover %s --agent codex","timeout":%d%s}]}]`, event, command, timeout, more)
	}
	const limit = `,"additionalContextLimit":10000`
	want := `{"a":1,"hooks":{` + strings.Join([]string{
		entry("SessionStart", "session-start", 15, limit), entry("UserPromptSubmit", "hook", 10, limit), entry("Stop", "hook", 15, ""),
		entry("Interrupt", "hook", 3, ""), entry("PreCompact", "hook", 15, ""), entry("SessionEnd", "hook", 3, ""),
	}, ",") + "}}"
	if err != nil || string(edit.After) != want {
		t.Errorf("every user would be asked again about\n%s, %v", edit.After, err)
	}
}

func TestAMoveKeepsEveryHookInItsPlace(t *testing.T) {
	w := installtest.New(t, New())
	path := w.Home + "/.codex/hooks.json"
	w.Write(path, `{"hooks":{"Stop":[{"hooks":[{"command":"/old/takeover hook --agent codex"}]},{"hooks":[{"command":"say done"}]}]}}`)
	w.Install(install.Options{})
	w.Contains(w.Read(path), w.Program+` hook --agent codex","timeout":15}]},{"hooks":[{"command":"say done"}]}]`)
}

func TestTrustIsJudgedForEachHook(t *testing.T) {
	w := installtest.New(t, New())
	w.Contains(w.Install(install.Options{}), "asks you to trust")
	w.Contains(w.Findings(), "problem Trust: Codex has not yet trusted")
	f, _ := findFiles()
	for _, h := range registered() {
		event, handler := snakeCase(h.Event), handlersFor(install.Peek(f.hooks), h.Event)[0]
		w.Write(f.config, w.Read(f.config)+fmt.Sprintf("[hooks.state.'%s:%s:0:0']\ntrusted_hash = %q\n", f.hooks, event, trustHash(event, handler)))
	}
	w.Contains(w.Findings(), "ok Trust")
	w.MoveProgram("elsewhere")
	w.Contains(w.Install(install.Options{}), "asks you to trust")
	w.Contains(w.Findings(), "note Trust")
	w.Write(f.config, w.Read(f.config)+"enabled = false\n")
	w.Contains(w.Findings(), "the hooks for SessionEnd, so it skips them")
	w.Write(f.config, "features.hooks = false\n")
	w.Contains(w.Findings(), "turns all hooks off")
}

func TestUsersOwnServersAreRespected(t *testing.T) {
	for content, note := range map[string]string{
		"[mcp_servers.takeover]\ncommand = 'npx'\n":                     "Another MCP server",
		"[mcp_servers.handoff]\ncommand = 'takeover'\nargs = ['mcp']\n": "already runs takeover",
	} {
		w := installtest.New(t, New())
		path := w.Home + "/.codex/config.toml"
		w.Write(path, content)
		w.Contains(w.Install(install.Options{}), note)
		w.Uninstall(install.Options{})
		w.Equal(w.Read(path), content)
	}
}

func FuzzHookFile(f *testing.F) {
	for _, seed := range []string{"", "\ufeff{}", "{\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"a\"}]}]}\r\n}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		installtest.RoundTrip(t, hookEntries{"/it's/takeover"}, append([]byte{}, before...))
	})
}

func TestTheCommandLineSaysHowCodexRuns(t *testing.T) {
	for line, want := range map[string][2]bool{
		"codex --no-daemon":                   {true, false},
		"codex -c a=b exec resume --last":     {true, true},
		"codex app-server --listen unix://":   {false, false},
		"codex --no-daemon fix-the-exec-path": {true, false},
	} {
		if client, unattended := judgeClient(process.Process{PID: 7}, strings.Fields(line)); [2]bool{client.Known(), unattended} != want {
			t.Errorf("%s gave %+v, %v", line, client, unattended)
		}
	}
}
