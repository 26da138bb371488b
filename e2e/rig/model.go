//go:build e2e && linux

package rig

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Summary is the model's answer to a compaction request.
const Summary = "Scripted summary of the work so far."

// Reply is one scripted answer.
type Reply struct {
	Text   string
	Tools  []Tool
	Tokens int           // the context's size as the API reports it; a large one forces compaction
	Status int           // an HTTP error, sent in place of the rest
	Hold   chan struct{} // the answer waits until this is closed, or the client hangs up
}

// Tool is a call that the model makes.
type Tool struct {
	Name  string
	Input any
}

// Call returns a reply that calls one tool, with string arguments given as name, value, name, value.
func Call(tool string, arguments ...string) Reply {
	input := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		input[pair[0]] = pair[1]
	}
	return Reply{Tools: []Tool{{tool, input}}}
}

// Model is a scripted model on loopback, which speaks each client's API. When the script runs out it answers "OK.".
type Model struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	queue    []Reply
	rules    []rule
	requests []Request
}

type rule struct {
	text  string
	reply Reply
}

func newModel(t testing.TB) *Model {
	m := &Model{t: t}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.serve(parseRequest, writeReply))
	routes.HandleFunc("POST /v1/responses", m.serve(parseResponses, writeResponses))
	routes.HandleFunc("POST /v1/chat/completions", m.serve(parseChat, writeChat))
	routes.HandleFunc("POST /v1beta/models/{call}", m.serve(parseGemini, writeGemini))
	routes.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"input_tokens": 100}`)
	})
	server := httptest.NewServer(routes)
	m.URL = server.URL
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		if unused := len(m.queue); unused > 0 && !t.Failed() && !t.Skipped() {
			t.Errorf("%d scripted replies were never asked for", unused)
		}
		if t.Failed() {
			for i, request := range m.requests {
				t.Logf("request %d ends:\n%s", i+1, request.excerpt())
			}
		}
	})
	return m
}

// Queue adds replies, each used once and in order. The test fails if one is left over.
func (m *Model) Queue(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue = append(m.queue, replies...)
}

// When answers every request whose Latest holds text, ahead of the queue and of earlier rules.
func (m *Model) When(text string, reply Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rules = append(m.rules, rule{text, reply})
}

// Requests returns the requests so far, without the client's side calls such as naming a session.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// WaitFor returns the first request whose Latest holds text.
func (m *Model) WaitFor(text string) Request {
	m.t.Helper()
	var found Request
	eventually(m.t, fmt.Sprintf("a request with %q", text), func() bool {
		for _, found = range m.Requests() {
			if strings.Contains(found.Latest, text) {
				return true
			}
		}
		return false
	})
	return found
}

func (m *Model) serve(parse func(body string) Request, write func(http.ResponseWriter, Request, Reply)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client hung up
		}
		request := parse(string(body))
		request.path = r.URL.Path
		reply := m.choose(request)
		if reply.Hold != nil {
			select {
			case <-reply.Hold:
			case <-r.Context().Done():
				return
			}
		}
		reply.Tokens = cmp.Or(reply.Tokens, 15_000)
		write(w, request, reply)
	}
}

func (m *Model) choose(request Request) Reply {
	if request.aside {
		return Reply{Text: `{"title": "Scripted session"}`}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	if request.Compaction {
		return Reply{Text: "<analysis>Scripted.</analysis>\n<summary>" + Summary + "</summary>"}
	}
	for _, rule := range slices.Backward(m.rules) {
		if strings.Contains(request.Latest, rule.text) {
			return rule.reply
		}
	}
	if len(m.queue) == 0 {
		return Reply{Text: "OK."}
	}
	reply := m.queue[0]
	m.queue = m.queue[1:]
	return reply
}
