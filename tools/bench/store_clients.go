package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"

	"takeover/internal/handoff"
)

type storeMCP struct {
	w   *world
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startStoreMCP(w *world) *storeMCP {
	m := &storeMCP{w: w, cmd: w.command("mcp")}
	in, err := m.cmd.StdinPipe()
	w.must(err)
	out, err := m.cmd.StdoutPipe()
	w.must(err)
	m.in, m.out = in, bufio.NewReaderSize(out, 64*kib)
	w.must(m.cmd.Start())
	m.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)()
	return m
}

func (m *storeMCP) close() {
	if m != nil {
		_ = m.in.Close()
		_ = m.cmd.Wait()
	}
}

func (m *storeMCP) request(method, params string) func() string {
	line := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	return func() string {
		_, err := m.in.Write(line)
		m.w.must(err)
		reply, err := m.out.ReadString('\n')
		m.w.must(err)
		return reply
	}
}

func (m *storeMCP) tool(name string, arguments any) func() string {
	encoded, err := json.Marshal(arguments)
	m.w.must(err)
	return m.request("tools/call", fmt.Sprintf(`{"name":"handoff_%s","arguments":%s}`, name, encoded))
}

func (m *storeMCP) save(r handoff.SaveRequest) func() string { return m.tool("save", r) }
func (m *storeMCP) list() func() string                      { return m.tool("list", struct{}{}) }
func (m *storeMCP) load(key string) func() string {
	return m.tool("load", map[string]string{"key": key})
}

type storeHTTP struct {
	w   *world
	cmd *exec.Cmd
	url string
}

func startStoreHTTP(w *world) *storeHTTP {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.must(free.Close())
	_, port, _ := strings.Cut(free.Addr().String(), ":")
	h := &storeHTTP{w, w.command("serve", "--port", port), "http://127.0.0.1:" + port}
	h.cmd.Env = append(h.cmd.Env, "HANDOFF_TOKEN=bench")
	stderr, err := h.cmd.StderrPipe()
	w.must(err)
	w.must(h.cmd.Start())
	said, _ := bufio.NewReader(stderr).ReadString('\n')
	w.expect(said, "serving on")
	return h
}

func (h *storeHTTP) close() {
	_ = h.cmd.Process.Kill()
	_ = h.cmd.Wait()
}

func (h *storeHTTP) request(method, path string, body []byte) func() string {
	request, err := http.NewRequestWithContext(h.w.ctx, method, h.url+path, bytes.NewReader(body))
	h.w.must(err)
	request.Header.Set("Authorization", "Bearer bench")
	return func() string {
		response, err := http.DefaultClient.Do(request)
		h.w.must(err)
		defer func() { _ = response.Body.Close() }()
		reply, err := io.ReadAll(response.Body)
		h.w.must(err)
		return string(reply)
	}
}

func (h *storeHTTP) save(r handoff.SaveRequest) func() string {
	body, err := json.Marshal(r)
	h.w.must(err)
	return h.request(http.MethodPost, "/handoff", body)
}

func (h *storeHTTP) list() func() string { return h.request(http.MethodGet, "/handoff", nil) }
func (h *storeHTTP) load(key string) func() string {
	return h.request(http.MethodGet, "/handoff/"+key, nil)
}
