package viewer

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"takeover/internal/handoff"
	"takeover/internal/workspace"
)

// ticketLife is how long a browser has to start.
const ticketLife = 2 * time.Minute

// Site is the viewer over HTTP, mounted at the root of its own paths:
//
//	GET  (no path)  the page
//	POST (no path)  the token, in exchange for a ticket
//	GET  /revision  a stamp that changes with anything shown
//	GET  /ADDRESS   a list or a document
//
// Whoever mounts it must ask for the token on the last two.
type Site struct {
	Store *handoff.Store
	Home  func() *workspace.Home // called for each request, so that settings and time are fresh
	Dir   string                 // where the server was started, perhaps in a project that is not known yet
	Token string

	ticket     atomic.Pointer[string]
	importOnce sync.Once
	importing  atomic.Bool
	searching  sync.Mutex
}

// Ticket returns a secret that a page can exchange for the token once, and soon.
// Unlike the token, it is safe in a browser's command line, which other users can read.
func (s *Site) Ticket() string {
	ticket := rand.Text()
	s.ticket.Store(&ticket)
	time.AfterFunc(ticketLife, func() { s.ticket.CompareAndSwap(&ticket, nil) })
	return ticket
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, "/")
	switch {
	case path == "" && r.Method == http.MethodPost:
		s.redeem(w, r)
	case path == "":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy())
		w.Header().Set("Referrer-Policy", "no-referrer")
		_, _ = io.WriteString(w, Page())
	case path == "revision":
		s.revision(w)
	default:
		if path == "search" { // each updates the indexes, and most are given up as the next letter is typed
			s.searching.Lock()
			defer s.searching.Unlock()
		}
		if r.Context().Err() != nil {
			return
		}
		if view, err := (views{s.Store, s.Home(), r.URL.Query()}).at(path); err != nil {
			refuse(w, http.StatusNotFound, err)
		} else {
			reply(w, http.StatusOK, view)
		}
	}
}

func (s *Site) redeem(w http.ResponseWriter, r *http.Request) {
	ticket := s.ticket.Load()
	if ticket == nil || subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+*ticket)) != 1 || !s.ticket.CompareAndSwap(ticket, nil) {
		refuse(w, http.StatusUnauthorized, errors.New("the ticket was used or is too old"))
		return
	}
	reply(w, http.StatusOK, struct {
		Token string `json:"token"`
	}{s.Token})
}

// revision is asked for by every open page, so the first call begins the import.
func (s *Site) revision(w http.ResponseWriter) {
	s.importOnce.Do(func() {
		s.importing.Store(true)
		go s.importHistory()
	})
	importing := s.importing.Load()
	stored, err := s.Store.Revision()
	reply(w, http.StatusOK, struct {
		Revision  string `json:"revision"`
		Importing bool   `json:"importing"`
	}{fmt.Sprint(stored, err, s.Home().Revision()), importing})
}

// importHistory takes in the conversations that no hook saw.
func (s *Site) importHistory() {
	defer s.importing.Store(false)
	home := s.Home()
	all := turnedOn(home)
	if here, err := home.Open(s.Dir); err == nil && here.InGit() && here.Identity.ID == "" {
		all = append(all, here)
	}
	for _, w := range all {
		_ = w.ImportAll() // a search reports what cannot be read
	}
}

func refuse(w http.ResponseWriter, status int, err error) {
	reply(w, status, struct {
		Error string `json:"error"`
	}{err.Error()})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(handoff.JSON(body))
}
