package slacktest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const pingInterval = 10 * time.Second

func (s *Server) serveLink(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	link, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = link.Close() }()
	s.mu.Lock()
	s.link = link
	s.connections++
	_ = link.WriteMessage(websocket.TextMessage, []byte(`{"type":"hello","num_connections":1}`))
	s.mu.Unlock()
	go func() {
		for link.WriteControl(websocket.PingMessage, nil, time.Now().Add(pingInterval)) == nil {
			time.Sleep(pingInterval)
		}
	}()
	for {
		var ack struct {
			EnvelopeID string `json:"envelope_id"`
		}
		if link.ReadJSON(&ack) != nil {
			return
		}
		s.mu.Lock()
		delete(s.unacked, ack.EnvelopeID)
		s.mu.Unlock()
	}
}

// Connections counts the links opened so far.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connections
}

// Unacknowledged counts the envelopes that the app has not acknowledged.
func (s *Server) Unacknowledged() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unacked)
}

// Drop cuts the link.
func (s *Server) Drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link != nil {
		_ = s.link.Close()
	}
}

// Envelope sends a raw payload on the newest link, which must exist.
func (s *Server) Envelope(kind string, retry int, payload string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := "envelope-" + s.timestamp()
	s.unacked[id] = true
	_ = s.link.WriteMessage(websocket.TextMessage,
		fmt.Appendf(nil, `{"type":%q,"envelope_id":%q,"retry_attempt":%d,"payload":%s}`, kind, id, retry, payload))
}

// Event is a message to the app. Empty fields stand for a new direct message from User.
type Event struct {
	Text, User, Team, UserTeam, ChannelType, Subtype, BotID, Thread, ID string
	Retry                                                               int
	Sent                                                                time.Time
}

// Say sends a direct message from User, as typed, and returns its timestamp.
func (s *Server) Say(typed string) (ts string) {
	return s.Send(Event{Text: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(typed)})
}

// Send sends an event and returns its timestamp.
func (s *Server) Send(e Event) (ts string) {
	s.mu.Lock()
	ts = s.timestamp()
	s.mu.Unlock()
	user, team := cmp.Or(e.User, User), cmp.Or(e.Team, Team)
	s.Envelope("events_api", e.Retry, fmt.Sprintf(`{"type":"event_callback","team_id":%q,"event_id":%q,"event_time":%d,"event":{"type":"message",
		"subtype":%q,"bot_id":%q,"user":%q,"team":%q,"channel":%q,"channel_type":%q,"ts":%q,"thread_ts":%q,"text":%s}}`,
		team, cmp.Or(e.ID, "Ev"+ts), cmp.Or(e.Sent, time.Now()).Unix(),
		e.Subtype, e.BotID, user, cmp.Or(e.UserTeam, team), dm(user), cmp.Or(e.ChannelType, "im"), ts, e.Thread, quote(e.Text)))
	return ts
}

// Press has user press a button of m.
func (s *Server) Press(user string, m Message, action string) {
	s.Envelope("interactive", 0, fmt.Sprintf(`{"type":"block_actions","team":{"id":%q},"user":{"id":%q,"team_id":%[1]q},"channel":{"id":%[3]q},
		"message":{"ts":%q,"thread_ts":%q},"actions":[{"type":"button","block_id":"b","action_id":%q,"value":%q}]}`,
		Team, user, m.Channel, m.TS, m.Thread, action, m.Buttons[action]))
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always can be
	return quoted
}
