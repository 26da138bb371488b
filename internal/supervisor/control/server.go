package control

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"takeover/internal/safefile"
)

// The shortest limit among the systems, less a byte for the terminator.
const maxSocketPath = 103

// Handler is what a launch does with requests.
type Handler interface {
	Status() Status
	Restart(Restart) (outcome string, err error)
	// Hook must return at once. If the hook is to wait for a decision, it
	// returns the function that waits, whose context ends when the hook goes away.
	Hook(Hook) (decide func(context.Context) Decision)
}

// Server is the listening end of one launch.
type Server struct {
	ID       string
	record   record
	listener net.Listener
	active   sync.WaitGroup
}

// Listen registers a new launch.
func Listen() (*Server, error) {
	id := make([]byte, 4)
	_, _ = rand.Read(id) // never fails
	s := &Server{ID: hex.EncodeToString(id)}
	if err := s.listen(); err != nil {
		s.record.remove()
		return nil, fmt.Errorf("cannot open the control channel: %w", err)
	}
	return s, nil
}

func (s *Server) listen() (err error) {
	if s.record.path, err = recordPath(s.ID); err != nil {
		return err
	}
	launches := filepath.Dir(s.record.path)
	if err := os.MkdirAll(launches, safefile.PrivateDir); err != nil {
		return err
	}
	if s.record.Socket, err = newSocketPath(launches, os.TempDir(), "/tmp"); err != nil {
		return err
	}
	if s.listener, err = listenOnSocket(s.record.Socket); err != nil {
		return err
	}
	if err := s.record.save(); err != nil {
		return errors.Join(err, s.listener.Close())
	}
	return nil
}

// newSocketPath makes a folder that only this user can enter, in the first
// parent whose path is short enough. That folder is the access control.
func newSocketPath(parents ...string) (string, error) {
	err := errors.New("no folder has a short enough path for a socket")
	for _, parent := range parents {
		if len(filepath.Join(parent, socketDirPrefix+"0123456789", socketName)) > maxSocketPath {
			continue
		}
		var dir string
		if dir, err = os.MkdirTemp(parent, socketDirPrefix); err == nil {
			return filepath.Join(dir, socketName), nil
		}
	}
	return "", err
}

// Serve answers requests in the background until Close.
func (s *Server) Serve(handler Handler) {
	s.active.Go(func() {
		for {
			conn, err := s.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				time.Sleep(50 * time.Millisecond) // out of descriptors
				continue
			}
			s.active.Go(func() { answer(conn, handler) })
		}
	})
}

// Close removes the launch, and waits for the answers under way.
func (s *Server) Close() {
	_ = s.listener.Close()
	s.record.remove()
	s.active.Wait()
}

func answer(conn net.Conn, handler Handler) {
	defer func() { _ = conn.Close() }()
	send := func(r response) { _ = json.NewEncoder(conn).Encode(r) }

	var req request
	_ = conn.SetReadDeadline(time.Now().Add(answerWait))
	if err := json.NewDecoder(io.LimitReader(conn, maxMessageBytes)).Decode(&req); err != nil {
		send(response{Error: "unreadable request: " + err.Error()})
		return
	}
	switch {
	case req.Restart != nil:
		send(response{Pending: true})
		outcome, err := handler.Restart(*req.Restart)
		if err != nil {
			send(response{Error: err.Error()})
			return
		}
		send(response{Outcome: outcome})
	case req.Hook != nil:
		decision := Undecided
		if decide := handler.Hook(*req.Hook); decide != nil {
			send(response{Pending: true})
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			_ = conn.SetReadDeadline(time.Time{})
			go func() {
				_, _ = io.Copy(io.Discard, conn)
				cancel()
			}()
			decision = decide(ctx)
		}
		send(response{Decision: decision})
	default:
		send(response{Status: handler.Status()})
	}
}
