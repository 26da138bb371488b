package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"takeover/internal/handoff"
	"takeover/internal/testhome"
)

func TestReadLineSkipsWhatIsOverTheLimit(t *testing.T) {
	in := bufio.NewReaderSize(strings.NewReader(strings.Repeat("x", 1000)+"\nnext\n"), 16)
	long, _ := readLine(in, 100)
	next, _ := readLine(in, 100)
	if len(long) <= 100 || len(long) > 116 || string(next) != "next\n" {
		t.Errorf("read %d bytes, then %q", len(long), next)
	}
}

// Whatever a line holds, the server writes only JSON, and answers the line after it.
func FuzzLine(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"handoff_save","arguments":{"summary":"}\"","conversation":"c"}}}`)
	f.Add(`{"params" : { "arguments" : {"key":"a","max_messages":1e99}, "name":"handoff_load"},"jsonrpc":"2.0","id":"x","method":"tools/call"}`)
	f.Add(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"handoff_clear","arguments":{"key":"a"}}}`)
	f.Add(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"handoff_clear","arguments":{`)
	f.Add(`[{"jsonrpc":"2.0","id":2,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}},{"jsonrpc":"2.0","id":9,"result":{}}]`)
	f.Add(strings.Repeat(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"handoff_list"}}`+"\n", 20))
	f.Add(strings.Repeat(`[{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"handoff_list"}}]`+"\n", 20))
	f.Add(`{"jsonrpc":"2.0","id":2,"method":"notifications/initialized"}`)
	f.Add(`[{"jsonrpc":"2.0","id":2,"method":"subscriptions/listen","params":{}},{"jsonrpc":"2.0","id":3,"method":"nothing"}]`)
	f.Fuzz(func(t *testing.T, line string) {
		home := testhome.Set(t)
		settings, _ := handoff.ReadSettings()
		server := Server{Store: handoff.Open(home+"/store", settings.Limits, nil), Settings: settings}
		const initialize = `{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"0"}}}`
		const last = `{"jsonrpc":"2.0","id":"the last","method":"tools/call","params":{"name":"handoff_stats"}}`
		var out bytes.Buffer
		if err := server.Run(t.Context(), strings.NewReader(initialize+"\n"+line+"\n"+last), &out); err != nil {
			t.Fatal(err)
		}
		answered := false
		for reply := range bytes.Lines(out.Bytes()) {
			if !json.Valid(reply) {
				t.Errorf("wrote %q", reply)
			}
			answered = answered || gjson.GetBytes(reply, "id").Str == "the last" && bytes.Contains(reply, []byte("maxHandoffs"))
		}
		if !answered {
			t.Errorf("the next call was not answered:\n%s", &out)
		}
	})
}

func TestAClearWithBrokenArgumentsClearsNothing(t *testing.T) {
	settings, _ := handoff.ReadSettings()
	server := Server{Store: handoff.Open(t.TempDir(), settings.Limits, nil)}
	for _, arguments := range []string{`{key}`, `{"key"}`, `{,}`} {
		if _, err := server.clear(call{store: server.Store, arguments: []byte(arguments)}); err == nil {
			t.Errorf("%s cleared everything", arguments)
		}
	}
}
