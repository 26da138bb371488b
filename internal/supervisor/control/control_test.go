package control

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"takeover/internal/testhome"
)

type stub struct{ id string }

func (s stub) Status() Status { return Status{ID: s.id, SessionID: "session-" + s.id} }

func (stub) Restart(how Restart) (string, error) {
	if !how.Force {
		return "", errors.New("busy")
	}
	return "restarted", nil
}

func (stub) Hook(hook Hook) func(context.Context) Decision {
	if hook.ToolInput == nil {
		return nil
	}
	return func(context.Context) Decision { return Deny }
}

func listen(t *testing.T) *Server {
	t.Helper()
	server, err := Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

func TestRequestsUnderAStateFolderTooDeepForASocket(t *testing.T) {
	t.Setenv("TAKEOVER_HOME", filepath.Join(testhome.Set(t), strings.Repeat("deep/", 30)))
	server := listen(t)
	server.Serve(stub{server.ID})

	if _, err := SendRestart(server.ID, Restart{}); err == nil || err.Error() != "busy" {
		t.Errorf("restart: %v, want busy", err)
	}
	if outcome, err := SendRestart(server.ID, Restart{Force: true}); outcome != "restarted" {
		t.Errorf("forced restart = %q, %v", outcome, err)
	}
	if decision, err := SendHook(server.ID, Hook{ToolInput: []byte("{}")}); decision != Deny {
		t.Errorf("decision = %q, %v", decision, err)
	}
	if info, err := os.Stat(filepath.Dir(server.record.Socket)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is not private: %v, %v", info, err)
	}
}

func TestLaunchesForgetsTheDeadAndKeepsTheSuspended(t *testing.T) {
	testhome.Set(t)
	alive, suspended := listen(t), listen(t)
	alive.Serve(stub{alive.ID})
	dir := filepath.Dir(alive.record.path)
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	if sample, err := loadRecord("launch"); err != nil || sample.Socket == "" {
		t.Fatalf("the stored sample: %+v, %v", sample, err)
	}

	launches, err := Launches()
	if err != nil || len(launches) != 2 {
		t.Fatalf("launches = %+v, %v", launches, err)
	}
	if found := Matching(launches, suspended.ID); len(found) != 1 || found[0].State != "suspended" {
		t.Errorf("by launch id: %+v", found)
	}
	if found := Matching(launches, "SESSION-"); len(found) != 1 || found[0].ID != alive.ID {
		t.Errorf("by session id: %+v", found)
	}
	if _, err := os.Stat(filepath.Join(dir, "launch.json")); err == nil {
		t.Error("the record of a dead launch remains")
	}
}
