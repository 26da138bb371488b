package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/testhome"
)

// projectsWithHandovers makes a repository for each name, with one entry, and returns the home folder and the entries' IDs.
func projectsWithHandovers(t *testing.T, names ...string) (home string, ids map[string]string) {
	home, ids = testhome.Set(t), map[string]string{}
	for _, name := range names {
		dir := filepath.Join(home, name)
		if out, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
			t.Fatalf("git init: %s", out)
		}
		t.Chdir(dir)
		ids[name] = strings.Fields(storeRun(t, "# Session Handover - "+name+"\n\n## Next Session Priorities\n- Round the coupons of "+name+"\n", "write"))[1]
	}
	return home, ids
}

func (m *mcpProcess) handover(tool, arguments string) string {
	return m.request("tools/call", `{"name":"handover_`+tool+`","arguments":`+arguments+`}`).Get("result.content.0.text").Str
}

func TestHandoverToolsStayInTheirRepository(t *testing.T) {
	_, ids := projectsWithHandovers(t, "payroll", "shop")
	storeRun(t, "Round the coupons of the store", "save", "stored")
	m := startMCP(t).initialize("any")
	wantAll(t, m.handover("search", `{"query":"coupons"}`), "coupons of shop", "untrusted")
	wantAll(t, m.handover("show", `{}`), "coupons of shop")
	wantAll(t, m.handover("show", `{"ref":"`+ids["shop"]+`"}`), "coupons of shop")
	for tool, arguments := range map[string][]string{
		"search": {`{"query":"coupons"}`, `{"query":"coupons","project":"payroll"}`},
		"show":   {`{"ref":"` + ids["payroll"] + `"}`, `{"ref":"stored"}`, `{"project":"payroll"}`, `{"ref":"../../store"}`},
	} {
		for _, argument := range arguments {
			if got := m.handover(tool, argument); strings.Contains(got, "of payroll") || strings.Contains(got, "of the store") {
				t.Errorf("%s with %s gives\n%s", tool, argument, got)
			}
		}
	}
}

func TestOnlyAClientWithNoProjectNamesOne(t *testing.T) {
	home, _ := projectsWithHandovers(t, "shop")
	t.Chdir(home)
	desktop := startMCP(t).initialize("claude-ai")
	wantAll(t, desktop.handover("show", `{}`), "give one of these as project: shop")
	wantAll(t, desktop.handover("write", `{"project":"Shop","text":"Ask the auditor first"}`), "Handover saved")
	if data, _ := os.ReadFile(filepath.Join(home, "shop", "HANDOVER.md")); !strings.Contains(string(data), "Ask the auditor first") {
		t.Errorf("the file is\n%s", data)
	}
	for _, client := range []string{"claude-code", "codex-mcp-client", "github-copilot-developer"} {
		wantAll(t, startMCP(t).initialize(client).handover("show", `{"project":"shop"}`), "only this project")
	}
}
