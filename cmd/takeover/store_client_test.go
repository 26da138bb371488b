package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The helpers of the store's tests, which run takeover as its users do. Each
// test first calls testhome.Set, whose environment the processes inherit.

func storeCommand(env []string, args ...string) *exec.Cmd {
	cmd := exec.Command("takeover", args...)
	cmd.Env = slices.Concat(os.Environ(), []string{"GORACE=atexit_sleep_ms=0"}, env) // else each exit takes a second under -race
	return cmd
}

// storeRun runs a command that must succeed, and returns its output.
func storeRun(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := storeCommand(nil, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("takeover %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func startProcess(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

type mcpProcess struct {
	t             *testing.T
	cmd           *exec.Cmd
	in            io.WriteCloser
	out           *bufio.Reader
	notifications []gjson.Result // those before the last response
}

func startMCP(t *testing.T, env ...string) *mcpProcess {
	t.Helper()
	m := &mcpProcess{t: t, cmd: storeCommand(append(env, "TMPDIR="+t.TempDir()), "mcp")}
	m.in, _ = m.cmd.StdinPipe()
	out, _ := m.cmd.StdoutPipe()
	m.out = bufio.NewReader(out)
	startProcess(t, m.cmd)
	return m
}

func (m *mcpProcess) initialize(client string) *mcpProcess {
	m.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"`+client+`","version":"0"}}`)
	m.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return m
}

func (m *mcpProcess) send(line string) { _, _ = io.WriteString(m.in, line+"\n") }

// response returns the next message that is no notification.
func (m *mcpProcess) response() gjson.Result {
	m.t.Helper()
	for m.notifications = nil; ; {
		line, err := m.out.ReadString('\n')
		if err != nil || !gjson.Valid(line) {
			m.t.Fatalf("read %.200q: %v", line, err)
		}
		message := gjson.Parse(line)
		if !message.Get("method").Exists() {
			return message
		}
		m.notifications = append(m.notifications, message)
	}
}

func (m *mcpProcess) request(method, params string) gjson.Result {
	m.t.Helper()
	m.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params))
	return m.response()
}

func (m *mcpProcess) tool(name, arguments string) gjson.Result {
	m.t.Helper()
	return m.request("tools/call", fmt.Sprintf(`{"name":"handoff_%s","arguments":%s}`, name, arguments)).Get("result")
}

// succeed returns the text of a call that must succeed.
func (m *mcpProcess) succeed(name, arguments string) string {
	m.t.Helper()
	result := m.tool(name, arguments)
	if !result.Exists() || result.Get("isError").Bool() {
		m.t.Fatalf("handoff_%s: %.300s", name, result.Raw)
	}
	return result.Get("content.0.text").Str
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

type serveProcess struct {
	t   *testing.T
	cmd *exec.Cmd
	url string
}

func startServe(t *testing.T, env []string, flags ...string) *serveProcess {
	t.Helper()
	var said string
	for range 5 { // another test may take the port first
		port := freePort(t)
		s := &serveProcess{t, storeCommand(env, append([]string{"serve", "--port", port}, flags...)...), "http://127.0.0.1:" + port}
		stderr, _ := s.cmd.StderrPipe()
		startProcess(t, s.cmd)
		if said, _ = bufio.NewReader(stderr).ReadString('\n'); strings.Contains(said, "serving on "+s.url) {
			return s
		}
	}
	t.Fatalf("serve said %q", said)
	return nil
}

// request takes headers as name, value, name, value.
func (s *serveProcess) request(method, path, body string, headers ...string) (int, gjson.Result, http.Header) {
	s.t.Helper()
	request, _ := http.NewRequest(method, s.url, strings.NewReader(body))
	request.URL.Opaque = path // sent as it is
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatalf("%s %s: %v", method, path, err)
	}
	defer func() { _ = response.Body.Close() }()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, gjson.ParseBytes(data), response.Header
}

func (s *serveProcess) expect(want int, method, path, body string, headers ...string) gjson.Result {
	s.t.Helper()
	status, reply, _ := s.request(method, path, body, headers...)
	if status != want {
		s.t.Errorf("%s %s %v: status %d, want %d: %.200s", method, path, headers, status, want, reply.Raw)
	}
	return reply
}

func saveBody(key, conversation string) string {
	return fmt.Sprintf(`{"key":%q,"title":"t","summary":"s","conversation":%s,"from_ai":"","from_project":""}`, key, quoted(conversation))
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%.100q is missing from:\n%.1000s", want, got)
		}
	}
}
