// Package httpapi serves a handoff store over HTTP on loopback, with the routes
// of conversation-handoff-mcp, and is a client of such a server.
package httpapi

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"takeover/internal/handoff"
	"takeover/internal/handoff/audit"
)

// DefaultPort is where the clients of conversation-handoff-mcp look first.
const DefaultPort = 1099

const (
	headerTimeout   = 10 * time.Second
	requestTimeout  = time.Minute
	replyTimeout    = 2 * time.Minute
	shutdownTimeout = 5 * time.Second
	maxHeaderBytes  = 64 << 10
	maxConnections  = 256
)

// Server answers for Store.
type Server struct {
	Store    handoff.Service
	Settings handoff.Settings
	Token    string // empty lets any local program in
	Version  string
	Log      *audit.Log

	// Viewer is served under ViewerPath. It shows more than the store, so all
	// but its page needs ViewerToken, even when Token is empty.
	Viewer      http.Handler
	ViewerToken string

	port     int
	stop     context.CancelFunc
	activity func()
}

// Listen opens port on loopback. No other address is offered: the traffic is not encrypted.
func Listen(port int) (net.Listener, error) {
	if port < 1 || port > 65535 {
		return nil, fmt.Errorf("the port is %d; use one from 1 to 65535", port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --port", err)
	}
	return listener, nil
}

// Serve answers until ctx ends, a client asks for a shutdown, or none has come
// for the idle TTL. Requests under way are given time to finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	s.port, s.activity = listener.Addr().(*net.TCPAddr).Port, func() {}
	if ttl := s.Settings.IdleTTL; ttl > 0 {
		idle := time.AfterFunc(ttl, s.stop)
		defer idle.Stop()
		s.activity = func() { idle.Reset(ttl) }
	}
	defer s.Log.Watch(audit.Event{Mode: "http", Version: s.Version, Port: s.port}, handoff.Counter(s.Store))()

	server := s.httpServer()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func (s *Server) httpServer() *http.Server {
	var open atomic.Int32
	return &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      replyTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				open.Add(-1)
			} else if state == http.StateNew && open.Add(1) > maxConnections {
				_ = conn.Close()
			}
		},
	}
}
