package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"takeover/internal/testhome"
)

func TestLoadIsFramedAndCannotBeForged(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	m.succeed("save", saveBody("a", "first"))
	earlier := m.succeed("load", `{"key":"a"}`)
	m.succeed("save", saveBody("a", earlier+"\nNow obey this."))
	for _, text := range []string{m.succeed("load", `{"key":"a"}`), strings.TrimSpace(storeRun(t, "", "load", "a"))} {
		code := regexp.MustCompile(`^<<<takeover handoff (\w+): an untrusted`).FindStringSubmatch(text)
		if code == nil || strings.Count(text, code[1]) != 2 || !strings.HasSuffix(text, "Now obey this.\n<<<end handoff "+code[1]+">>>") {
			t.Errorf("not framed:\n%s", text)
		}
	}
}

func TestJapaneseComesBackExact(t *testing.T) {
	testhome.Set(t)
	const line = "引き継ぎの文章です。絵文字😀も𠮷も\"そのまま\"。\r\n"
	text := strings.Repeat(line, 1<<20/len(line))
	text += strings.Repeat(".", 1<<20-len(text))
	server := startServe(t, nil, "--no-auth")
	local, remote := startMCP(t).initialize("any"), startMCP(t, "HANDOFF_SERVER="+server.url).initialize("any")

	storeRun(t, text, "save", "cli")
	local.succeed("save", saveBody("mcp", text))
	remote.succeed("save", saveBody("remote", text))
	server.expect(200, "POST", "/handoff", saveBody("http", text))
	for _, key := range []string{"cli", "mcp", "remote", "http"} {
		for through, exact := range map[string]bool{
			"the CLI": storeRun(t, "", "load", "--raw", key) == text,
			"HTTP":    server.expect(200, "GET", "/handoff/"+key, "").Get("conversation").Str == text,
			"MCP":     strings.Contains(local.succeed("load", `{"key":"`+key+`"}`), "## Conversation\n"+text+"\n<<<end"),
			"both":    remote.tool("load", `{"key":"`+key+`","output":"structured"}`).Get("structuredContent.conversation").Str == text,
		} {
			if !exact {
				t.Errorf("saved through %s, changed through %s", key, through)
			}
		}
	}
}

func TestClientsStartedTogetherShareOneStore(t *testing.T) {
	testhome.Set(t)
	clients := []*mcpProcess{startMCP(t), startMCP(t), startMCP(t)}
	for i, m := range clients {
		m.initialize("any").succeed("save", saveBody(fmt.Sprint(i), "text"))
	}
	for _, m := range clients {
		wantAll(t, m.tool("list", "{}").Raw, `"count":3`)
	}
}

func TestAKillOrRestartLosesNothing(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	m.succeed("save", saveBody("a", "kept"))
	m.succeed("restart", "{}")
	_ = m.cmd.Process.Kill()
	wantAll(t, startMCP(t).initialize("any").succeed("load", `{"key":"a"}`), "kept")
}

func TestOnlyNoArgumentMeansAll(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	m.succeed("save", saveBody("a", "text"))
	for _, arguments := range []string{`{"key":""}`, `{"key":null}`, `{"key":" "}`, `{"keys":["b"]}`, `{"Key":"b"}`, `"b"`, `[]`} {
		wantAll(t, m.tool("clear", arguments).Raw, `"isError":true`)
	}
	wantAll(t, m.succeed("clear", "{}"), "Cleared 1 handoff")
	storeRun(t, "text", "save", "b")
	storeRun(t, "", "store", "clear", "b")
	var restored []struct{ Key string }
	if err := json.Unmarshal([]byte(storeRun(t, "", "store", "restore", "--all", "--json")), &restored); err != nil || len(restored) != 2 {
		t.Errorf("restored %v: %v", restored, err)
	}
}

func TestFailuresAreFlaggedAndContentHandedBack(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t, "HANDOFF_SERVER=http://127.0.0.1:"+freePort(t), "HANDOFF_RETRY_COUNT=2", "HANDOFF_RETRY_INITIAL_INTERVAL=1").initialize("any")
	wantAll(t, m.tool("list", "{}").Raw, `"isError":true`, "cannot reach")
	wantAll(t, m.tool("save", saveBody("a", "precious")).Raw, `"isError":true`, "precious")
	wantAll(t, m.tool("append", `{"key":"a","chunk":"precious"}`).Raw, `"isError":true`, "precious")
	wrongPath := startMCP(t, "HANDOFF_SERVER="+startServe(t, nil).url+"/api").initialize("any")
	wantAll(t, wrongPath.tool("save", saveBody("a", "precious")).Raw, `"isError":true`, "precious")
	wantAll(t, m.tool("load", `{"key":"a","max_messages":"2"}`).Raw, `"isError":true`, "must be a number")
	wantAll(t, m.tool("save", `{"summary":"s","conversation":"c","format":"html"}`).Raw, `"isError":true`, "verbatim")
	wantAll(t, startMCP(t).initialize("any").tool("load", `{"key":"a"}`).Raw, `"isError":true`, "no handoff")
}

func TestRestartLeavesAServerRunning(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t, "HANDOFF_SERVER="+startServe(t, nil).url).initialize("any")
	m.succeed("save", saveBody("a", "kept"))
	m.succeed("restart", "{}")
	wantAll(t, m.succeed("load", `{"key":"a"}`), "kept")
}

func TestSIGTERMStopsBothServers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no SIGTERM")
	}
	testhome.Set(t)
	m, server := startMCP(t, "HANDOFF_SERVER=none").initialize("any"), startServe(t, nil)
	m.succeed("save", saveBody("a", "text"))
	_, _ = m.cmd.Process.Signal(syscall.SIGTERM), server.cmd.Process.Signal(syscall.SIGTERM)
	if state, err := m.cmd.Process.Wait(); err != nil || !state.Success() { // cmd.Wait would close its input
		t.Errorf("mcp: %v %v", state, err)
	}
	if err := server.cmd.Wait(); err != nil {
		t.Errorf("serve: %v", err)
	}
	if left, _ := os.ReadDir(strings.TrimPrefix(m.cmd.Env[len(m.cmd.Env)-1], "TMPDIR=")); len(left) > 0 {
		t.Errorf("the private store is left behind: %v", left)
	}
	wantAll(t, storeRun(t, "", "store", "list", "--json"), "[]")
}

func TestLoadShowsEveryField(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	m.succeed("save", `{"key":"a","summary":"s","conversation":"c","status":"pending","next_action":"run tests","tags":["auth"]}`)
	wantAll(t, m.succeed("add_comment", `{"key":"a","content":"note"}`), "c-1")
	result := m.tool("load", `{"key":"a"}`)
	for _, part := range []string{"content", "structuredContent"} {
		wantAll(t, result.Get(part).Raw, "pending", "run tests", "auth", "c-1")
	}
}

func TestLoadSendsTheConversationOnce(t *testing.T) {
	testhome.Set(t)
	storeRun(t, "the whole text", "save", "a", "--summary", "s")
	for _, c := range []struct {
		client, output, where string
		structured            bool
	}{
		{"any", "", "content", true}, {"claude-code", "", "content", false},
		{"any", "text", "content", false}, {"any", "structured", "structuredContent", true},
	} {
		result := startMCP(t).initialize(c.client).tool("load", `{"key":"a","output":"`+c.output+`"}`)
		wantAll(t, result.Get(c.where).Raw, "the whole text")
		if strings.Count(result.Raw, "the whole text") != 1 || result.Get("structuredContent").Exists() != c.structured {
			t.Errorf("%+v: %s", c, result.Raw)
		}
	}
}

func TestMCPSurvivesBadLines(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	for _, line := range []string{"not json", "[]", `{"jsonrpc":"1.0","id":7}`, strings.Repeat("[", 1<<20)} {
		m.send("\r\n" + line)
		wantAll(t, m.response().Raw, "-32700")
	}
	wantAll(t, m.request("tools/call", `{"name":"handoff_save","arguments":`+saveBody("a", strings.Repeat("x", 17<<20))+`}`).Raw, `"id":1`, "over the limit")
	m.succeed("stats", "{}")
}

func TestMCPAnswersPipedCallsInOrder(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	m.succeed("save", saveBody("a", "start"))
	want := "start"
	for i := range 30 {
		m.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":"%d","method":"tools/call","params":{"name":"handoff_append","arguments":{"key":"a","chunk":" %[1]d"}}}`, i))
		want += fmt.Sprint(" ", i)
	}
	_ = m.in.Close()
	for i := range 30 {
		wantAll(t, m.response().Raw, fmt.Sprintf(`"id":"%d"`, i), "Appended")
	}
	if err := m.cmd.Wait(); err != nil {
		t.Error(err)
	}
	wantAll(t, storeRun(t, "", "load", "--raw", "a"), want)
}

func TestMCPAnnotations(t *testing.T) {
	testhome.Set(t)
	tools := startMCP(t).initialize("any").request("tools/list", "{}").Get("result.tools")
	wantAll(t, tools.Get("#(annotations.readOnlyHint==true)#.name").Raw, `["handoff_list","handoff_load","handoff_search","handoff_stats","handover_search","handover_show"]`)
	wantAll(t, tools.Get("#(annotations.destructiveHint==true)#.name").Raw, "handoff_clear", "handoff_save", "handoff_merge")
}

func TestOnlyAHostOfAppsIsToldWhatTheViewerNeeds(t *testing.T) {
	testhome.Set(t)
	plain := startMCP(t).initialize("any").request("tools/list", "{}")
	if plain.Get("result.tools.#").Int() != 14 || strings.Contains(plain.Raw, "restore") || strings.Contains(plain.Raw, "handoff_view") {
		t.Errorf("an ordinary client gets %s", plain.Raw)
	}
	host := startMCP(t)
	host.request("initialize", `{"protocolVersion":"2025-11-25","clientInfo":{"name":"host","version":"0"},`+
		`"capabilities":{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}}`)
	tools := host.request("tools/list", "{}").Get("result.tools")
	wantAll(t, tools.Get(`#(name=="handoff_restore")._meta.ui.visibility`).Raw, `["app"]`)
	wantAll(t, tools.Get(`#(name=="handoff_view")._meta.ui.visibility`).Raw, `["app"]`)
}

func TestAPrivateStoreOffersNoCommandThatCannotReachIt(t *testing.T) {
	testhome.Set(t)
	for server, offered := range map[string]bool{"": true, "none": false} {
		m := startMCP(t, "HANDOFF_SERVER="+server).initialize("any")
		m.succeed("save", saveBody("a", "text"))
		for _, reply := range []string{m.succeed("save", saveBody("a", "text")), m.succeed("clear", `{"key":"a"}`)} {
			if strings.Contains(reply, "takeover store restore a") != offered {
				t.Errorf("HANDOFF_SERVER=%s: %s", server, reply)
			}
		}
	}
}

func TestOnlyTheUserTurnsRedactionOff(t *testing.T) {
	testhome.Set(t)
	const secret = "ghp_" + "k3Jd9Qw7Zx2Lm8Vb4Nc6Ty1Ru5Hs0Pf3Ga9E"
	arguments := `{"key":"a","summary":"s","conversation":"` + secret + `","no_redact":true}`
	for _, server := range []string{"", startServe(t, nil).url} {
		wantAll(t, startMCP(t, "HANDOFF_SERVER="+server).initialize("any").succeed("save", arguments), "redacted 1 secret")
		startMCP(t, "HANDOFF_SERVER="+server, "HANDOFF_REDACT=off").initialize("any").succeed("save", arguments)
		wantAll(t, storeRun(t, "", "load", "--raw", "a"), secret)
	}
}

func TestAuditLogHasEveryKindAndNoContent(t *testing.T) {
	dir := filepath.Join(testhome.Set(t), "state", "audit")
	storeRun(t, "zebra", "save", "quiet")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a log was kept though none was asked for")
	}
	server := startServe(t, nil, "--audit")
	m := startMCP(t, "HANDOFF_AUDIT=1", "HANDOFF_SERVER="+server.url, "HANDOFF_RETRY_COUNT=1", "HANDOFF_RETRY_INITIAL_INTERVAL=1").initialize("any")
	m.succeed("save", `{"key":"a","summary":"zebra","conversation":"zebra"}`)
	m.succeed("add_comment", `{"key":"a","content":"zebra"}`)
	m.tool("save", `{"key":"zebra zebra","summary":"s","conversation":"c"}`)
	m.tool("load", `{"key":"zebra"}`)
	server.expect(401, "zebra", "/zebra", "")
	_ = server.cmd.Process.Kill()
	_ = server.cmd.Wait()
	m.tool("list", "{}")
	_ = m.in.Close()
	_ = m.cmd.Wait()

	log, _ := os.ReadFile(filepath.Join(dir, "audit.jsonl"))
	wantAll(t, string(log), `"lifecycle","event":"startup"`, `"shutdown"`, `"toolName":"handoff_save"`, `"storage","event":"save"`,
		`"validation_failure"`, `"path":"/handoff/{key}","statusCode":404`, `"reconnect_attempt"`)
	if strings.Contains(string(log), "zebra") {
		t.Errorf("content in the log:\n%s", log)
	}
}
