package httpapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"takeover/internal/handoff"
	"takeover/internal/testhome"
)

func clientOf(t *testing.T, server string) *Client {
	t.Helper()
	settings, _ := handoff.ReadSettings()
	settings.Server, settings.Retry = server, handoff.Retry{Count: 3, First: time.Millisecond, Longest: time.Millisecond, Total: time.Minute}
	client, err := NewClient(t.Context(), settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestOnlyHarmlessRequestsAreRepeated(t *testing.T) {
	testhome.Set(t)
	var received atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		received.Add(1)
		panic(http.ErrAbortHandler)
	}))
	defer server.Close()
	client := clientOf(t, server.URL)

	_, err := client.Append(handoff.AppendRequest{Key: "a", Chunk: "x"})
	if n := received.Swap(0); n != 1 || err == nil || !strings.Contains(err.Error(), "may have made the change") {
		t.Errorf("append was sent %d times: %v", n, err)
	}
	if _, err = client.List(); received.Load() != 4 || err == nil {
		t.Errorf("list was sent %d times: %v", received.Load(), err)
	}
}

func TestAnotherProgramIsNotTakenForAServer(t *testing.T) {
	testhome.Set(t)
	for _, reply := range []string{"<html>", "{}", `{"ok":true}`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(reply)) }))
		if _, err := clientOf(t, server.URL).Save(handoff.SaveRequest{Key: "a"}); err == nil {
			t.Errorf("%s passed for a save", reply)
		}
		server.Close()
	}
}

func TestOwnTokenStaysOnThisMachine(t *testing.T) {
	testhome.Set(t)
	token, err := EnsureToken()
	if err != nil {
		t.Fatal(err)
	}
	if near, far := clientOf(t, "http://localhost:1099").token(), clientOf(t, "https://site.example").token(); near != token || far != "" {
		t.Errorf("tokens: %q here, %q elsewhere", near, far)
	}
}
