//go:build e2e && linux

package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/install"
	"takeover/internal/session"
)

const answersFile, callsFile = "answers.json", "calls.jsonl"

// StandIn is takeover without its rules: its hooks decode each call, note it, and encode a scripted answer.
type StandIn struct {
	w   *World
	dir string
}

// StandIn installs takeover for each of the agents, and then takes the program's place.
func (w *World) StandIn(names ...string) StandIn {
	w.t.Helper()
	s := StandIn{w, filepath.Join(w.Home, "stand in")}
	program := filepath.Join(s.dir, "takeover")
	s.Answer(nil)
	must(w.t, os.Symlink(Binary(), program))
	for _, name := range names {
		w.Output(w.Command(program, "install", "--agent", name))
	}
	tests, err := os.Readlink("/proc/self/exe")
	must(w.t, errors.Join(err, os.Remove(program), os.Symlink(tests, program)))
	return s
}

// Answer says what the hooks answer from now on. A turn that a hook asked for gets nothing.
func (s StandIn) Answer(answers map[session.Kind]agent.Answer) {
	s.w.WriteFile(filepath.Join(s.dir, answersFile), encode(answers))
}

// Calls returns those of a kind so far.
func (s StandIn) Calls(kind session.Kind) (calls []agent.Call) {
	for line := range strings.Lines(s.w.ReadFile(filepath.Join(s.dir, callsFile))) {
		var call agent.Call
		if json.Unmarshal([]byte(line), &call) == nil && call.Kind == kind {
			calls = append(calls, call)
		}
	}
	return calls
}

// WaitFor returns the nth call of a kind, counting from 1.
func (s StandIn) WaitFor(kind session.Kind, n int) agent.Call {
	s.w.t.Helper()
	s.w.Eventually(fmt.Sprintf("call %d of the kind %q", n, kind), func() bool { return len(s.Calls(kind)) >= n })
	return s.Calls(kind)[n-1]
}

func runStandIn() int {
	dir, args := filepath.Dir(os.Args[0]), os.Args[1:]
	if len(args) == 0 || args[0] != install.StartCommand && args[0] != install.EventCommand {
		return 1
	}
	caller := agents.Default()
	if at := slices.Index(args, install.AgentFlag); at >= 0 {
		caller, _ = agents.Named(args[at+1])
	}
	input, _ := io.ReadAll(os.Stdin)
	call, _ := caller.Hooks.Decode(input, agent.Invocation{Env: os.Getenv, Start: args[0] == install.StartCommand})
	var answers map[session.Kind]agent.Answer
	if script, err := os.ReadFile(filepath.Join(dir, answersFile)); err != nil || json.Unmarshal(script, &answers) != nil {
		return 1
	}
	if !call.Continued {
		_, _ = os.Stdout.Write(caller.Hooks.Encode(call, answers[call.Kind]))
	}
	calls, err := os.OpenFile(filepath.Join(dir, callsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil || json.NewEncoder(calls).Encode(call) != nil {
		return 1
	}
	return 0
}
