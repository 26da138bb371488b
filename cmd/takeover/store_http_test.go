package main

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/testhome"
)

func TestStrangersAreRefused(t *testing.T) {
	home := testhome.Set(t)
	guarded, open := startServe(t, nil), startServe(t, nil, "--no-auth")
	token, _ := os.ReadFile(filepath.Join(home, "state", "serve", "token"))
	bearer := "Bearer " + strings.TrimSpace(string(token))

	for _, wrong := range []string{"", "Bearer", "Bearer wrong", bearer + "x"} {
		guarded.expect(401, "GET", "/", "", "Authorization", wrong)
		guarded.expect(401, "POST", "/handoff", saveBody("a", "c"), "Authorization", wrong)
		guarded.expect(401, "POST", "/shutdown", "", "Authorization", wrong)
	}
	for _, s := range []*serveProcess{guarded, open} {
		for _, origin := range []string{"https://site.example", "null", "http://localhost.site.example", "http://127.0.0.1@site.example"} {
			s.expect(403, "POST", "/handoff", saveBody("a", "c"), "Authorization", bearer, "Origin", origin, "Content-Type", "text/plain")
		}
		for _, host := range []string{"site.example", "127.0.0.1.site.example:1099"} {
			s.expect(403, "GET", "/handoff", "", "Authorization", bearer, "Host", host)
			s.expect(403, "GET", "/viewer", "", "Host", host)
		}
		// As through a tunnel.
		wantAll(t, s.expect(200, "GET", "/handoff", "", "Authorization", bearer, "Host", "localhost:2222", "Origin", "http://localhost:2222").Raw, "[]")
	}
}

func TestTheViewerNeedsTheTokenEvenWithoutAuth(t *testing.T) {
	testhome.Set(t)
	s := startServe(t, []string{"HANDOFF_TOKEN=the-token"}, "--no-auth")
	s.expect(200, "GET", "/handoff", "")
	for _, address := range []string{"open", "projects", "search?q=a", "handoffs"} {
		s.expect(401, "GET", "/viewer/"+address, "")
		s.expect(401, "GET", "/viewer/"+address, "", "Authorization", "Bearer another")
		s.expect(200, "GET", "/viewer/"+address, "", "Authorization", "Bearer the-token")
	}
	s.expect(401, "POST", "/viewer", "")
}

func TestEveryBodyIsAnswered(t *testing.T) {
	testhome.Set(t)
	s := startServe(t, nil, "--no-auth")
	for _, path := range []string{"/handoff", "/handoff/merge", "/handoff/search", "/handoff/a/append", "/handoff/a/comments"} {
		for _, body := range []string{"null", "", "7", `{"tags":null}`} {
			s.expect(400, "POST", path, body)
		}
	}
}

func TestEscapingDoesNotCountAgainstTheLimit(t *testing.T) {
	testhome.Set(t)
	s := startServe(t, nil, "--no-auth")
	s.expect(200, "POST", "/handoff", saveBody("a", strings.Repeat("\x01", 1<<20)))
	s.expect(400, "POST", "/handoff", saveBody("a", strings.Repeat("\x01", 1<<20+1)))
}

func TestAHugeBodyIsRefusedUnread(t *testing.T) {
	testhome.Set(t)
	conn, err := net.Dial("tcp", strings.TrimPrefix(startServe(t, nil, "--no-auth").url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second)) // before the server would give up on the body
	_, _ = fmt.Fprint(conn, "POST /handoff HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n")
	status, _ := bufio.NewReader(conn).ReadString('\n')
	wantAll(t, status, "413")
}

func TestNoOddPathClearsEverything(t *testing.T) {
	testhome.Set(t)
	s := startServe(t, nil, "--no-auth")
	s.expect(200, "POST", "/handoff", saveBody("a", "c"))
	for _, path := range []string{"/handoff/", "/handoff/.", "/handoff/x/..", "/handoff/%2E"} {
		s.expect(404, "DELETE", path, "")
	}
	s.expect(400, "DELETE", "/handoff?key=b", "")
	for _, key := range []string{"", ".", "x/..", "?"} {
		if storeCommand([]string{"HANDOFF_SERVER=" + s.url}, "store", "clear", key).Run() == nil {
			t.Errorf("cleared the key %q", key)
		}
	}
	s.expect(200, "GET", "/handoff/a", "")
}

func TestServeStopsWhenIdle(t *testing.T) {
	testhome.Set(t)
	if err := startServe(t, []string{"HANDOFF_SERVER_TTL=200"}).cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	testhome.Set(t)
	s, body := startServe(t, nil, "--no-auth"), saveBody("a", "just in time")
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	_, _ = fmt.Fprintf(conn, "POST /handoff HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	replies := bufio.NewReader(conn)
	_, _ = replies.ReadString('\n') // the server is now waiting for the body
	s.expect(200, "POST", "/shutdown", "")
	_, _ = fmt.Fprint(conn, body)
	if err := s.cmd.Wait(); err != nil {
		t.Error(err)
	}
	wantAll(t, storeRun(t, "", "load", "a"), "just in time")
}

func TestServeFailsOnABusyPort(t *testing.T) {
	testhome.Set(t)
	port := strings.TrimPrefix(startServe(t, nil).url, "http://127.0.0.1:")
	out, err := storeCommand(nil, "serve", "--port", port).CombinedOutput()
	wantAll(t, fmt.Sprint(string(out), err), "--port", "exit status 1")
}

func TestCommandsThroughAServer(t *testing.T) {
	testhome.Set(t)
	s := startServe(t, []string{"HANDOFF_TOKEN=sesame", "HANDOFF_MAX_COUNT=3"})
	home := testhome.Set(t) // another machine
	t.Setenv("HANDOFF_SERVER", s.url+"/")
	out, _ := storeCommand(nil, "store", "list").CombinedOutput()
	wantAll(t, string(out), "401", "HANDOFF_TOKEN")

	t.Setenv("HANDOFF_TOKEN", "sesame")
	storeRun(t, "User: one\n", "save", "a", "--tag", "x")
	storeRun(t, "two", "save", "b")
	storeRun(t, "AI: more", "store", "append", "a")
	storeRun(t, "", "store", "comment", "a", "note")
	storeRun(t, "", "store", "comment", "a", "--delete", "c-1")
	wantAll(t, storeRun(t, "", "load", "a", "-n", "1"), "truncated", "AI: more")
	wantAll(t, storeRun(t, "", "store", "merge", "a", "b", "--into", "m"), "m\n")
	wantAll(t, storeRun(t, "three", "save", "c", "--json"), `"evicted": "a"`)
	storeRun(t, "", "store", "clear", "b", "--purge")
	wantAll(t, storeRun(t, "", "store", "clear", "--all", "--json"), `"count": 2`)
	wantAll(t, storeRun(t, "", "store", "restore", "--all"), "m\nc\n")
	wantAll(t, storeRun(t, "", "store", "list", "--tag", "x"), "\nm ")
	wantAll(t, storeRun(t, "", "store", "stats"), "2 of 3")
	if _, err := os.Stat(filepath.Join(home, "state", "store")); err == nil {
		t.Error("the client wrote to a store of its own")
	}
}

func TestSearchCoversTheStoreOfAServer(t *testing.T) {
	testhome.Set(t)
	storeRun(t, "first line\na zebra crossing\n", "save", "a")
	env := []string{"HANDOFF_SERVER=" + startServe(t, nil, "--no-auth").url, "TAKEOVER_HOME=" + t.TempDir()}
	search := storeCommand(env, "search", "ZEBRA")
	search.Dir = t.TempDir()
	out, _ := search.CombinedOutput()
	wantAll(t, string(out), "a zebra crossing")
}
