package main

import (
	"cmp"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"takeover/internal/testhome"
)

// difference is an exchange that takeover answers otherwise on purpose, as
// docs/store-moving.md lists. It says what the answer must be.
type difference struct {
	fails  bool
	status int
	code   int64 // of a JSON-RPC error
	has    string
}

var differences = map[int64]difference{
	9:   {fails: true, code: -32602},                     // an unknown tool is an error of the protocol
	12:  {has: `\"maxHandoffs\":0`},                      // no limit unless one is set
	67:  {has: `\"maxHandoffs\":0`},                      // the same
	138: {status: http.StatusOK, has: `"maxHandoffs":0`}, // no limit unless one is set
	11:  {has: "No handoffs"},                            // no arguments are as good as empty ones
	18:  {fails: true, has: "max_messages"},              // as the original does with a server
	54:  {has: `\"key\":\"a\"`},                          // search covers the conversation
	55:  {fails: true, has: "created_after"},             // as the original does with a server
	70:  {fails: true, has: "the key is empty"},          // an empty key never means all
	72:  {has: "Nothing was lost"},                       // restart works in every mode
	81:  {has: `\"handoffs\":2`},                         // a merge stays within the limit
	82:  {has: "evicted"},                                // a merge stays within the limit
	84:  {fails: true, has: "the limit is 10"},           // a claimed size lifts no limit
	85:  {has: `\n0123456789\n`},                         // a claimed size lifts no limit
	95:  {has: "Saved"},                                  // escaping does not count as size
	97:  {has: `"count":2`},                              // a restart loses nothing
	107: {status: http.StatusBadRequest},                 // net/http refuses a bad escape
	116: {status: http.StatusBadRequest},                 // every body is answered
	140: {status: http.StatusForbidden},                  // other sites are refused
	141: {status: http.StatusForbidden},                  // other sites are refused
	146: {status: http.StatusOK, has: `"count":2`},       // the save of 140 was refused
}

// TestReplay sends takeover the requests that were recorded from conversation-handoff-mcp 0.13.1.
func TestReplay(t *testing.T) {
	data, err := os.ReadFile(testhome.Samples(t, "handoff-exchanges.jsonl")[0])
	if err != nil {
		t.Fatal(err)
	}
	var scenarios [][]gjson.Result
	for line := range strings.Lines(expandRepeats(string(data))) {
		exchange := gjson.Parse(line)
		if exchange.Get("env").Exists() {
			scenarios = append(scenarios, nil)
		}
		scenarios[len(scenarios)-1] = append(scenarios[len(scenarios)-1], exchange)
	}
	for _, exchanges := range scenarios {
		t.Run(exchanges[0].Get("scenario").Str, func(t *testing.T) {
			testhome.Set(t)
			env := []string{"HANDOFF_RETRY_COUNT=1", "HANDOFF_RETRY_INITIAL_INTERVAL=1"}
			for name, value := range exchanges[0].Get("env").Map() {
				if strings.HasPrefix(value.Str, "http") {
					value.Str = "http://127.0.0.1:" + freePort(t)
				}
				env = append(env, name+"="+value.Str)
			}
			if exchanges[0].Get("transport").Str == "http" {
				replayHTTP(t, startServe(t, env, "--no-auth"), exchanges)
			} else {
				replayMCP(t, startMCP(t, env...), exchanges)
			}
		})
	}
}

func expandRepeats(s string) string {
	return regexp.MustCompile(`\{"\$repeat":"(\\.|[^"])*","times":\d+\}`).ReplaceAllStringFunc(s, func(repeat string) string {
		fields := gjson.Parse(repeat).Map()
		return quoted(strings.Repeat(fields["$repeat"].Str, int(fields["times"].Int())))
	})
}

var varying = regexp.MustCompile(`handoff-\d{14}-[0-9a-f]{8}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z`)

// matchFields checks that got has every field of want. It may have more.
func matchFields(t *testing.T, path string, got, want gjson.Result) {
	t.Helper()
	switch name := path[strings.LastIndex(path, ".")+1:]; {
	case name == "message" || name == "error" || name == "version" || name == "port":
		if got.Type != want.Type {
			t.Errorf("%s = %.100s, want something like %s", path, got.Raw, want.Raw)
		}
	case want.IsObject() && got.IsObject():
		for name, value := range want.Map() {
			matchFields(t, path+"."+name, got.Map()[name], value)
		}
	case want.IsArray() && got.IsArray() && len(got.Array()) == len(want.Array()):
		for i, value := range want.Array() {
			matchFields(t, path+"[]", got.Array()[i], value)
		}
	case got.Type != want.Type || varying.ReplaceAllString(got.String(), "*") != varying.ReplaceAllString(want.String(), "*"):
		t.Errorf("%s = %.200s, want %.200s", path, got.Raw, want.Raw)
	}
}

func replayHTTP(t *testing.T, server *serveProcess, exchanges []gjson.Result) {
	for _, exchange := range exchanges {
		n, request, want := exchange.Get("n"), exchange.Get("request"), exchange.Get("response")
		var headers []string
		for name, value := range request.Get("headers").Map() {
			headers = append(headers, name, value.Str)
		}
		body := request.Get("body").Raw + request.Get("raw_body").Str
		status, got, header := server.request(request.Get("method").Str, request.Get("path").Str, body, headers...)
		d, differs := differences[n.Int()]
		if !differs {
			d.status = int(want.Get("status").Int())
			if want.Get("body").Type == gjson.JSON {
				matchFields(t, n.Raw, got, want.Get("body"))
			}
			for name, value := range want.Get("headers").Map() {
				wantAll(t, header.Get(name), value.Str)
			}
		}
		if status != d.status || !strings.Contains(got.Raw, d.has) {
			t.Errorf("%s: %d %.200s, want %+v", n, status, got.Raw, d)
		}
	}
	if err := server.cmd.Wait(); err != nil {
		t.Errorf("after /shutdown: %v", err)
	}
}

func replayMCP(t *testing.T, server *mcpProcess, exchanges []gjson.Result) {
	if exchanges[0].Get("request.method").Str != "initialize" {
		server.initialize("probe")
	}
	failed := func(response gjson.Result) bool {
		return response.Get("error").Exists() || response.Get("result.isError").Bool()
	}
	for _, exchange := range exchanges {
		n, method, want := exchange.Get("n"), exchange.Get("request.method").Str, exchange.Get("response")
		got := server.request(method, exchange.Get("request.params").Raw)
		d, differs := differences[n.Int()]
		if !differs {
			d.fails = failed(want) || strings.HasPrefix(want.Get("result.content.0.text").Str, "❌") // the original flags no failure
		}
		if failed(got) != d.fails || got.Get("error.code").Int() != cmp.Or(d.code, want.Get("error.code").Int()) || !strings.Contains(got.Raw, d.has) {
			t.Errorf("%s: %.300s, want %+v", n, got.Raw, d)
		}
		wantProgress := exchange.Get("notifications").Array()
		if len(server.notifications) != len(wantProgress) {
			t.Fatalf("%s: %d notifications, want %d", n, len(server.notifications), len(wantProgress))
		}
		for i, notification := range wantProgress {
			matchFields(t, n.Raw, server.notifications[i], notification)
		}
		if !differs && !d.fails {
			matchResult(t, n.Raw, method, got.Get("result"), want.Get("result"))
		}
	}
}

func matchResult(t *testing.T, n, method string, got, want gjson.Result) {
	same := func(path string) { matchFields(t, n+"."+path, got.Get(path), want.Get(path)) }
	switch method {
	case "initialize":
		same("protocolVersion")
	case "resources/list":
		same("resources.#.{uri,mimeType}")
	case "resources/read":
		same("contents.#.{uri,mimeType}")
	case "tools/list":
		same(`tools.#(name%"handoff_*")#|#`)
		for _, tool := range want.Get("tools").Array() {
			path := `tools.#(name=="` + tool.Get("name").Str + `")`
			same(path + ".{name,_meta,inputSchema.required,outputSchema.required}")
			same(path + ".inputSchema.properties.@keys.#")
			for parameter := range tool.Get("inputSchema.properties").Map() {
				same(path + ".inputSchema.properties." + parameter + ".{type,enum,items,minimum,minItems,default}")
			}
		}
	case "tools/call":
		text, wantText := got.Get("content.0.text").Str, want.Get("content.0.text").Str
		if gjson.Valid(wantText) {
			matchFields(t, n, gjson.Parse(text), gjson.Parse(wantText))
		}
		for name, value := range want.Get("structuredContent").Map() {
			if name == "conversation" { // it is sent once, as text
				wantAll(t, text, "## Conversation\n"+value.Str)
			} else {
				same("structuredContent." + name)
			}
		}
	default:
		matchFields(t, n, got, want)
	}
}
