package httpapi

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"takeover/internal/handoff"
)

// serverName is what the clients of conversation-handoff-mcp look for.
const serverName = "conversation-handoff-server"

type healthReply struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Status  string `json:"status"`
	Port    int    `json:"port"`
}

type messageReply struct {
	Message string `json:"message"`
}

type receiptReply struct {
	Message string `json:"message"`
	handoff.Receipt
}

type mergeReply struct {
	Message string `json:"message"`
	handoff.Receipt
	MergedKey      string `json:"merged_key"`
	SourceCount    int    `json:"source_count"`
	DeletedSources bool   `json:"deleted_sources"`
}

type countReply struct {
	Message string `json:"message"`
	Count   int    `json:"count"`
}

func (s *Server) routes() map[string]route {
	return map[string]route{
		"GET /{$}":                            s.health,
		"GET /handoff":                        func(*http.Request) (any, error) { return s.Store.List() },
		"POST /handoff":                       s.save,
		"DELETE /handoff":                     s.clearAll,
		"GET /handoff/{key}":                  s.load,
		"GET /handoff/{key}/framed":           s.framed,
		"DELETE /handoff/{key}":               s.clear,
		"POST /handoff/merge":                 s.merge,
		"POST /handoff/search":                s.search,
		"POST /handoff/{key}/append":          s.append,
		"POST /handoff/{key}/comments":        s.addComment,
		"DELETE /handoff/{key}/comments/{id}": s.deleteComment,
		"POST /handoff/{key}/restore":         s.restore,
		"GET /trash":                          func(*http.Request) (any, error) { return s.Store.Trash() },
		"GET /stats":                          func(*http.Request) (any, error) { return s.Store.Stats() },
		"POST /shutdown":                      s.shutdown,
		"/":                                   func(*http.Request) (any, error) { return nil, errNoRoute },
	}
}

func (s *Server) health(*http.Request) (any, error) {
	return healthReply{serverName, s.Version, "running", s.port}, nil
}

func (s *Server) shutdown(*http.Request) (any, error) {
	s.stop()
	return messageReply{"shutting down"}, nil
}

func (s *Server) save(r *http.Request) (any, error) {
	request := handoff.SaveRequest{NoRedact: s.Settings.NoRedact}
	if err := s.decode(r, &request, "key", "title", "summary", "conversation", "from_ai", "from_project"); err != nil {
		return nil, err
	}
	// The original's cap on the body, applied to the text so that escaping does not count.
	const otherFields = 10 << 10
	if limit := s.Settings.ConversationBytes + s.Settings.SummaryBytes + otherFields; len(request.Conversation)+len(request.Summary) > limit {
		return nil, tooLarge(limit)
	}
	receipt, err := s.Store.Save(request)
	return receiptReply{"saved " + receipt.Key, receipt}, err
}

func (s *Server) load(r *http.Request) (any, error) {
	maxMessages := 0
	if value := r.URL.Query().Get("max_messages"); value != "" {
		maxMessages, _ = strconv.Atoi(value)
		if err := handoff.CheckMaxMessages(maxMessages); err != nil {
			return nil, err
		}
	}
	return s.Store.Load(r.PathValue("key"), maxMessages)
}

func (s *Server) framed(r *http.Request) (any, error) {
	saved, err := s.Store.Load(r.PathValue("key"), 0)
	return struct {
		Text string `json:"text"`
	}{saved.Framed()}, err
}

func purges(r *http.Request) bool { return r.URL.Query().Get("purge") == "true" }

func (s *Server) clear(r *http.Request) (any, error) {
	key := r.PathValue("key")
	return messageReply{"cleared " + key}, s.Store.Clear(key, purges(r))
}

func (s *Server) clearAll(r *http.Request) (any, error) {
	if r.URL.Query().Has("key") {
		return nil, handoff.Invalid("key", "put the key in the path: DELETE /handoff/KEY")
	}
	count, err := s.Store.ClearAll(purges(r))
	return countReply{"cleared every handoff", count}, err
}

func (s *Server) merge(r *http.Request) (any, error) {
	request := handoff.MergeRequest{NoRedact: s.Settings.NoRedact}
	if err := s.decode(r, &request, "keys", "strategy", "delete_sources"); err != nil {
		return nil, err
	}
	receipt, err := s.Store.Merge(request)
	message := fmt.Sprintf("merged %d handoffs into %s", len(request.Keys), receipt.Key)
	return mergeReply{message, receipt, receipt.Key, len(request.Keys), request.DeleteSources}, err
}

func (s *Server) search(r *http.Request) (any, error) {
	var filter handoff.Filter
	if err := s.decode(r, &filter); err != nil {
		return nil, err
	}
	return s.Store.Search(filter)
}

func (s *Server) append(r *http.Request) (any, error) {
	request := handoff.AppendRequest{NoRedact: s.Settings.NoRedact}
	if err := s.decode(r, &request, "chunk"); err != nil {
		return nil, err
	}
	request.Key = r.PathValue("key")
	receipt, err := s.Store.Append(request)
	return receiptReply{"appended to " + receipt.Key, receipt}, err
}

func (s *Server) addComment(r *http.Request) (any, error) {
	request := handoff.CommentRequest{NoRedact: s.Settings.NoRedact}
	if err := s.decode(r, &request, "content"); err != nil {
		return nil, err
	}
	request.Key = r.PathValue("key")
	return s.Store.AddComment(request)
}

func (s *Server) deleteComment(r *http.Request) (any, error) {
	id := r.PathValue("id")
	return messageReply{"deleted the comment " + id}, s.Store.DeleteComment(r.PathValue("key"), id)
}

func (s *Server) restore(r *http.Request) (any, error) {
	version, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("version"), "0"))
	if err != nil {
		return nil, handoff.Invalid("version", "the version must be a whole number from GET /trash")
	}
	receipt, err := s.Store.Restore(r.PathValue("key"), version, r.URL.Query().Get("replace") == "true")
	return receiptReply{"restored " + receipt.Key, receipt}, err
}
