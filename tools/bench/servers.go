package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// viewLimit is how long a page of the viewer may take.
const viewLimit = 500 * time.Millisecond

// server is a takeover process that stays.
type server struct {
	w   *world
	cmd *exec.Cmd
}

// request is made ahead of time. Calling it sends it, and reads the whole reply.
type request func() string

// measure reports the server's mean CPU time, and the median wait, for requests whose replies must hold want.
func (s server) measure(label, want string, maxWall time.Duration, next func() request) {
	s.w.expect(next()(), want) // warms the caches
	var wall []time.Duration
	before := s.cpuTime()
	for began := time.Now(); s.w.goesOn(len(wall), began); {
		send := next()
		start := time.Now()
		reply := send()
		wall = append(wall, time.Since(start))
		s.w.expect(reply, want)
	}
	r := row{name: s.w.rowName(label), wall: formatDuration(median(wall))}
	if cpu := s.cpuTime() - before; cpu > 0 {
		r.cpu = formatDuration(cpu / time.Duration(len(wall)))
	}
	if maxWall > 0 {
		r.judge(formatDuration(maxWall)+" wall", median(wall) <= maxWall)
	}
	s.w.report.add(r)
}

// cpuTime adds up the threads' scheduler statistics, which are finer than the process's own. Only Linux has them.
func (s server) cpuTime() (total time.Duration) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.cmd.Process.Pid))
	for _, file := range files {
		var ran time.Duration
		_, err := fmt.Sscan(s.w.readFile(file), &ran)
		s.w.must(err)
		total += ran
	}
	return total
}

// resident returns the memory in use, or 0 where there is no /proc.
func (s server) resident() (bytes int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	_, _ = fmt.Sscan(rest, &bytes)
	return bytes << 10
}

func (w *world) encode(value any) string {
	encoded, err := json.Marshal(value)
	w.must(err)
	return string(encoded)
}

type mcpServer struct {
	server
	in  io.WriteCloser
	out *bufio.Reader
}

func (w *world) startMCP() *mcpServer {
	m := &mcpServer{server: server{w, w.command("mcp")}}
	in, err := m.cmd.StdinPipe()
	w.must(err)
	out, err := m.cmd.StdoutPipe()
	w.must(err)
	m.in, m.out = in, bufio.NewReaderSize(out, 64*kib)
	w.must(m.cmd.Start())
	m.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)()
	return m
}

func (m *mcpServer) close() {
	_ = m.in.Close()
	_ = m.cmd.Wait()
}

func (m *mcpServer) request(method, params string) request {
	line := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	return func() string {
		_, err := m.in.Write(line)
		m.w.must(err)
		reply, err := m.out.ReadString('\n')
		m.w.must(err)
		return reply
	}
}

func (m *mcpServer) tool(name, arguments string) request {
	return m.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

type httpServer struct {
	server
	url string
}

func (w *world) startHTTP() *httpServer {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.must(free.Close())
	_, port, _ := strings.Cut(free.Addr().String(), ":")
	h := &httpServer{server{w, w.command("serve", "--port", port)}, "http://127.0.0.1:" + port}
	h.cmd.Env = append(h.cmd.Env, "HANDOFF_TOKEN=bench")
	stderr, err := h.cmd.StderrPipe()
	w.must(err)
	w.must(h.cmd.Start())
	said, _ := bufio.NewReader(stderr).ReadString('\n')
	w.expect(said, "serving on")
	return h
}

func (h *httpServer) close() {
	_ = h.cmd.Process.Kill()
	_ = h.cmd.Wait()
}

func (h *httpServer) request(method, path, body string) request {
	r, err := http.NewRequestWithContext(h.w.ctx, method, h.url+path, strings.NewReader(body))
	h.w.must(err)
	r.Header.Set("Authorization", "Bearer bench")
	return func() string {
		response, err := http.DefaultClient.Do(r)
		h.w.must(err)
		defer func() { _ = response.Body.Close() }()
		reply, err := io.ReadAll(response.Body)
		h.w.must(err)
		if response.StatusCode >= http.StatusBadRequest {
			h.w.fail("%s: %s: %.400s", path, response.Status, reply)
		}
		return string(reply)
	}
}

// measureView times what the viewer's page asks for at an address.
func (h *httpServer) measureView(label, address, want string) {
	h.measure("viewer, "+label, want, viewLimit, func() request { return h.request(http.MethodGet, "/viewer/"+address, "") })
}
