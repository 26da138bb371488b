package httpapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"takeover/internal/handoff"
	"takeover/internal/handoff/audit"
)

// ViewerPath is where a browser finds the viewer.
const ViewerPath = "/viewer"

// statusError is a failure of HTTP's own, not the store's.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return e.message }

var errNoRoute = &statusError{http.StatusNotFound, "no such route"}

type errorReply struct {
	Error string `json:"error"`
}

// A route returns the body of a successful reply.
type route func(*http.Request) (any, error)

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range s.routes() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, answer) })
	}
	mux.HandleFunc("OPTIONS /", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	if s.Viewer != nil {
		s.mountViewer(mux)
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE, OPTIONS")
		header.Set("Access-Control-Allow-Headers", "Content-Type, Authorization")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if err := checkSite(r); err != nil {
			s.reply(w, r, time.Now(), nil, err)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
		}
		switch {
		case path.Clean(r.URL.Path) != r.URL.Path:
			// The mux would redirect, and DELETE /handoff/. would come back as "delete all".
			s.reply(w, r, time.Now(), nil, errNoRoute)
		case r.Method == http.MethodGet && r.URL.Path == "/" && strings.Contains(r.Header.Get("Accept"), "text/html"):
			http.Redirect(w, r, ViewerPath, http.StatusSeeOther)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

func (s *Server) mountViewer(mux *http.ServeMux) {
	viewer := http.StripPrefix(ViewerPath, s.Viewer)
	mux.Handle("GET "+ViewerPath, viewer) // the page holds no data, and asks for the token itself
	mux.Handle("POST "+ViewerPath, viewer)
	mux.HandleFunc("GET "+ViewerPath+"/", func(w http.ResponseWriter, r *http.Request) {
		if s.admit(w, r, s.ViewerToken != "" && hasToken(r, s.ViewerToken)) {
			viewer.ServeHTTP(w, r)
		}
	})
}

// admit counts a request as activity if it is allowed, and else refuses it.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, allowed bool) bool {
	if allowed {
		s.activity()
	} else {
		w.Header().Set("WWW-Authenticate", "Bearer")
		s.reply(w, r, time.Now(), nil, errNoToken)
	}
	return allowed
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, answer route) {
	if start := time.Now(); s.admit(w, r, s.Token == "" || hasToken(r, s.Token)) {
		body, err := answer(r)
		s.reply(w, r, start, body, err)
	}
}

func (s *Server) reply(w http.ResponseWriter, r *http.Request, start time.Time, body any, err error) {
	status := statusOf(err)
	if err != nil {
		body = errorReply{err.Error()}
	}
	data := handoff.JSON(body)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	_, _ = w.Write(data)
	if s.Log != nil {
		method, pattern, _ := strings.Cut(r.Pattern, " ") // the path itself is the client's text
		if pattern == "" {
			method = ""
		}
		s.Log.Record(audit.Event{
			Category: audit.HTTP, Event: "request", Success: err == nil, Method: method, Path: strings.TrimSuffix(pattern, "{$}"),
			StatusCode: status, RequestSize: int(max(r.ContentLength, 0)), DurationMs: audit.Since(start),
		})
	}
}

func statusOf(err error) int {
	if own, ok := errors.AsType[*statusError](err); ok {
		return own.status
	}
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, handoff.ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, handoff.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, handoff.ErrKeyTaken):
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}

func tooLarge(limit int) error {
	return &statusError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d bytes (HANDOFF_MAX_CONVERSATION_BYTES)", limit)}
}

// decode reads the body whole before decoding it, so no character is split.
func (s *Server) decode(r *http.Request, request any, required ...string) error {
	limit := s.Settings.RequestBytes()
	if r.ContentLength > int64(limit) {
		return tooLarge(limit)
	}
	body := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(r.Body, int64(limit)+1)); err != nil {
		return handoff.Invalid("", "the request did not arrive whole: %v", err)
	}
	if body.Len() > limit {
		return tooLarge(limit)
	}
	return handoff.Decode(bytes.TrimPrefix(body.Bytes(), []byte("\ufeff")), request, required...)
}
