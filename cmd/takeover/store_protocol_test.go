package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"takeover/internal/testhome"
)

func toolCall(id, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"tools/call","params":{"name":"handoff_%s","arguments":%s}}`, id, name, arguments)
}

func cancellation(id string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%q}}`, id)
}

// answerTo skips the responses to other requests.
func (m *mcpProcess) answerTo(id string) string {
	m.t.Helper()
	for {
		if response := m.response(); response.Get("id").String() == id {
			return response.Raw
		}
	}
}

func TestMCPAnswersAndCancelsBesideAStalledCall(t *testing.T) {
	testhome.Set(t)
	stalled, cleared := make(chan struct{}), make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodDelete:
			cleared <- struct{}{}
		case r.URL.Path == "/handoff":
			close(stalled)
			<-r.Context().Done()
		}
		_, _ = w.Write([]byte("{}"))
	}))
	t.Cleanup(server.Close)
	m := startMCP(t, "HANDOFF_SERVER="+server.URL, "HANDOFF_FETCH_TIMEOUT=3600000").initialize("any")
	m.send(toolCall("stalled", "list", "{}"))
	<-stalled
	m.send(toolCall("queued", "clear", `{"key":"a"}`))
	m.send(toolCall("next", "stats", "{}"))
	m.send(cancellation("queued"))
	m.send(`{"jsonrpc":"2.0","id":"ping","method":"ping"}`)
	wantAll(t, m.answerTo("ping"), `"result":{}`)
	m.send(cancellation("stalled"))
	wantAll(t, m.answerTo("next"), "maxHandoffs")
	if len(cleared) > 0 {
		t.Error("the cancelled call was carried out")
	}
}

func TestMCPAnswersABatchWithABatch(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t)
	m.request("initialize", `{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"any","version":"0"}}`)
	m.send(`[{"jsonrpc":"2.0","method":"notifications/initialized"},` + toolCall("1", "save", saveBody("a", "kept")) + "," +
		cancellation("none") + "," + toolCall("2", "load", `{"key":"a"}`) + "]")
	batch := m.response()
	wantAll(t, batch.Get("#.id").Raw, `["1","2"]`)
	wantAll(t, batch.Get("1.result").Raw, "kept")

	m.send("[" + toolCall("3", "stats", "{}") + "," + toolCall("3", "stats", "{}") + "]")
	wantAll(t, m.response().Raw, `"error"`)
	m.succeed("stats", "{}")
}

func TestMCPRefusesAnUnknownToolAsInvalidParams(t *testing.T) {
	testhome.Set(t)
	m := startMCP(t).initialize("any")
	wantAll(t, m.request("tools/call", `{"name":"nothing"}`).Get("error").Raw, "-32602", "nothing")
	m.succeed("stats", "{}")
}

func TestTheViewerGetsMessagesAndNoSilentRestore(t *testing.T) {
	testhome.Set(t)
	storeRun(t, "## User\nShow it\n## AI\n```\nuser: postgres\n```", "save", "a")
	m, server := startMCP(t).initialize("any"), startServe(t, nil, "--no-auth")
	wantAll(t, m.tool("view", `{"address":"handoff/a"}`).Get("structuredContent.blocks.#.label").Raw, `["User","AI"]`)

	m.succeed("clear", `{"key":"a"}`)
	storeRun(t, "newer", "save", "a")
	wantAll(t, m.tool("restore", `{"key":"a"}`).Raw, `"isError":true`, "a newer handoff")
	server.expect(409, "POST", "/handoff/a/restore", "")
	server.expect(200, "POST", "/handoff/a/restore?replace=true", "")
}
