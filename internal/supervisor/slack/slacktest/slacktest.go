// Package slacktest is a Slack on loopback: the Web API methods and the Socket
// Mode link that the bridge uses, with Slack's limits on a message.
package slacktest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/gorilla/websocket"

	"takeover/internal/config"
)

// The workspace, its one listed user, and the app's tokens.
const (
	Team     = "T0000TEAM"
	User     = "U0000USER"
	BotToken = "xoxb-" + "for-the-loopback-slack"
	AppToken = "xapp-" + "1-A0000APP-1-for-the-loopback-slack"
)

// Message is a message that the app posted, as last edited.
type Message struct {
	Channel, TS, Thread, Text string
	Buttons                   map[string]string // the value of each action
	At                        time.Time
}

// Server is the fake. Close it after use.
type Server struct {
	http *httptest.Server

	mu          sync.Mutex
	scopes      string
	messages    []Message
	calls       map[string][]time.Time
	failures    map[string][]Failure
	link        *websocket.Conn
	connections int
	unacked     map[string]bool
	serial      int
}

// Failure is an answer in place of success: an HTTP status, or else Slack's name for an error.
type Failure struct {
	Status     int
	RetryAfter string
	Error      string
}

// New starts a server.
func New() *Server {
	s := &Server{
		scopes:   "chat:write,im:history,reactions:write",
		calls:    map[string][]time.Time{},
		failures: map[string][]Failure{},
		unacked:  map[string]bool{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/api/", s.serveAPI)
	mux.HandleFunc("/link", s.serveLink)
	s.http = httptest.NewServer(mux)
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.Drop()
	s.http.Close()
}

// Settings point a bridge at this server.
func (s *Server) Settings() config.Slack {
	return config.Slack{Team: Team, Users: []string{User}, BotToken: BotToken, AppToken: AppToken, APIURL: s.http.URL + "/api/"}
}

// Env is Settings as environment variables.
func (s *Server) Env() []string {
	return []string{
		"TAKEOVER_SLACK_TEAM=" + Team, "TAKEOVER_SLACK_USERS=" + User, "TAKEOVER_SLACK_API_URL=" + s.Settings().APIURL,
		"TAKEOVER_SLACK_BOT_TOKEN=" + BotToken, "TAKEOVER_SLACK_APP_TOKEN=" + AppToken,
	}
}

// Grant sets the bot's scopes.
func (s *Server) Grant(scopes string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes = scopes
}

// Fail makes the next calls of method fail.
func (s *Server) Fail(method string, failures ...Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[method] = append(s.failures[method], failures...)
}

// Calls returns when method was called.
func (s *Server) Calls(method string) []time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls[method])
}

// Messages returns the app's messages that hold text, oldest first.
func (s *Server) Messages(text string) []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.messages), func(m Message) bool { return !strings.Contains(m.Text, text) })
}

type answer struct {
	OK      bool   `json:"ok"`
	Error   string `json:"error,omitempty"`
	TeamID  string `json:"team_id,omitempty"`
	URL     string `json:"url,omitempty"`
	Channel string `json:"channel,omitempty"`
	TS      string `json:"ts,omitempty"`
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	method := path.Base(r.URL.Path)
	s.calls[method] = append(s.calls[method], time.Now())
	var failure Failure
	if queue := s.failures[method]; len(queue) > 0 {
		failure, s.failures[method] = queue[0], queue[1:]
	}
	if failure.Status != 0 {
		w.Header().Set("Retry-After", failure.RetryAfter)
		w.WriteHeader(failure.Status)
		return
	}
	a := answer{Error: failure.Error}
	if a.Error == "" {
		a = s.perform(method, r)
	}
	a.OK = a.Error == ""
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-OAuth-Scopes", s.scopes)
	_ = json.NewEncoder(w).Encode(a)
}

func (s *Server) perform(method string, r *http.Request) answer {
	token := BotToken
	if method == "apps.connections.open" {
		token = AppToken
	}
	if r.FormValue("token") != token && r.Header.Get("Authorization") != "Bearer "+token {
		return answer{Error: "invalid_auth"}
	}
	switch method {
	case "auth.test":
		return answer{TeamID: Team}
	case "apps.connections.open":
		return answer{URL: "ws://" + r.Host + "/link"}
	case "reactions.add":
		return answer{}
	case "chat.postMessage", "chat.update":
		return s.store(r)
	}
	return answer{Error: "unknown_method"}
}

func (s *Server) store(r *http.Request) answer {
	var blocks []struct {
		Type     string
		Text     json.RawMessage
		Elements []struct {
			ActionID string `json:"action_id"`
			Value    string
		}
	}
	if json.Unmarshal([]byte(r.FormValue("blocks")), &blocks) != nil || len(blocks) > 50 {
		return answer{Error: "invalid_blocks"}
	}
	m := Message{Channel: dm(r.FormValue("channel")), Thread: r.FormValue("thread_ts"), Buttons: map[string]string{}, At: time.Now()}
	for _, block := range blocks {
		if block.Text != nil {
			var shown struct{ Text string }
			into, limit := any(&shown), 3000
			if block.Type == "markdown" {
				into, limit = &shown.Text, 12000
			}
			if json.Unmarshal(block.Text, into) != nil || shown.Text == "" || len(utf16.Encode([]rune(shown.Text))) > limit {
				return answer{Error: "invalid_blocks"}
			}
			m.Text = strings.TrimPrefix(m.Text+"\n"+shown.Text, "\n")
		}
		for _, element := range block.Elements {
			m.Buttons[element.ActionID] = element.Value
		}
	}
	if ts := r.FormValue("ts"); ts == "" {
		m.TS = s.timestamp()
		s.messages = append(s.messages, m)
	} else if len(r.FormValue("text")) > 4000 { // bytes, for an edit
		return answer{Error: "msg_too_long"}
	} else if i := slices.IndexFunc(s.messages, func(old Message) bool { return old.TS == ts && old.Channel == r.FormValue("channel") }); i >= 0 {
		m.TS, m.Thread = ts, s.messages[i].Thread
		s.messages[i] = m
	} else {
		return answer{Error: "message_not_found"}
	}
	return answer{Channel: m.Channel, TS: m.TS}
}

// dm returns the conversation with a user, and any other channel as it is.
func dm(channel string) string {
	if rest, isUser := strings.CutPrefix(channel, "U"); isUser {
		return "D" + rest
	}
	return channel
}

func (s *Server) timestamp() string {
	s.serial++
	return fmt.Sprintf("%d.%06d", time.Now().Unix(), s.serial)
}
