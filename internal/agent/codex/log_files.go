package codex

import (
	"cmp"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"takeover/internal/agent"
	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
)

const maxParents = 64

// logs are the rollouts. Codex compresses old ones, and moves those that the user archives.
type logs struct{}

func (logs) Agent() string                  { return agentName }
func (logs) NewReader() conversation.Reader { return &logReader{} }
func (logs) ID(string) string               { return "" }
func (logs) Subagents(_, _ string) []string { return nil }
func (logs) KeepDays() int                  { return 0 }

// idsOf returns the conversation that a rollout's name gives, and the rollout's own ID.
// They differ after a rewind, which begins a new file named rollout-TIME-CONVERSATION_OWN.
func idsOf(name string) (thread, own string, isRollout bool) {
	const timeLength = len("2026-01-02T15-04-05-")
	name, hasSuffix := strings.CutSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl")
	name, hasPrefix := strings.CutPrefix(name, "rollout-")
	if len(name) > timeLength && name[len("2026-01-02")] == 'T' {
		name = name[timeLength:]
	}
	thread, own, _ = strings.Cut(name, "_")
	return thread, cmp.Or(own, thread), hasPrefix && hasSuffix
}

// rollouts returns those in home, or in Codex's folder, that changed after since and are wanted.
func rollouts(home string, since time.Time, wanted func(thread, own string) bool) []agent.Log {
	var found []agent.Log
	if home == "" {
		var err error
		if home, err = ownDir(); err != nil {
			return nil
		}
	}
	for _, folder := range []string{"sessions", "archived_sessions"} {
		// The separator has a link followed.
		_ = filepath.WalkDir(filepath.Join(home, folder)+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			if thread, own, isRollout := idsOf(filepath.Base(path)); isRollout && wanted(thread, own) {
				found = agent.AppendLog(found, path, since)
			}
			return nil // what cannot be read holds nothing for us
		})
	}
	return found
}

// List gives the newest rollout of each conversation. Their names do not say where they were launched.
func (logs) List(_ []string, since time.Time) []agent.Log {
	found := rollouts("", since, func(_, _ string) bool { return true })
	slices.SortStableFunc(found, func(a, b agent.Log) int { return b.Modified.Compare(a.Modified) })
	listed := map[string]bool{}
	return slices.DeleteFunc(found, func(log agent.Log) bool {
		thread, _, _ := idsOf(filepath.Base(log.Path))
		older := listed[thread]
		listed[thread] = true
		return older
	})
}

func (logs) Locate(id string) (string, bool) {
	return agent.Newest(rollouts("", time.Time{}, func(thread, _ string) bool { return id != "" && strings.HasSuffix("-"+thread, "-"+id) }))
}

func metaOf(log string) payload { return payload{conversation.Opening(log), "payload."} }

// Parents follows history_base, by which a fork names its history and does not copy it.
func (logs) Parents(log string) []conversation.Parent {
	home := ""
	for dir := filepath.Dir(log); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := filepath.Base(dir); name == "sessions" || name == "archived_sessions" {
			home = filepath.Dir(dir)
			break
		}
	}
	var parents []conversation.Parent
	for len(parents) < maxParents {
		base := metaOf(log).get("history_base")
		id := base.Get("thread_id").Str
		if id == "" {
			break
		}
		path, found := agent.Newest(rollouts(home, time.Time{}, func(_, own string) bool { return own == id }))
		if !found || path == log {
			break
		}
		parents = slices.Insert(parents, 0, conversation.Parent{Path: path, Size: cmp.Or(base.Get("end_byte_offset").Int(), math.MaxInt64)})
		log = path
	}
	return parents
}

func (logs) Tail(path string) (agent.Tail, error) {
	tail := agent.Tail{Unattended: isHeadless(metaOf(path))}
	var settled, counted bool
	unanswered := "" // when the last turn ended, if it did so with no reply
	for line, err := range conversation.Backward(path) {
		if err != nil {
			return tail, err
		}
		p, problem, at := payload{line, "payload."}, payload{line, "payload.error."}, gjson.Get(line, "timestamp").Str
		switch kind := gjson.Get(line, "type").Str; cmp.Or(p.str("type"), kind) {
		case "compacted":
			counted, unanswered = true, ""
		case "token_count":
			if unanswered != "" && isExhausted(p.get("rate_limits")) {
				tail.Fail(conversation.Limited, "", unanswered)
			}
			if unanswered = ""; !counted && p.get("info").IsObject() {
				tail.Fill, counted = int(p.get("info.last_token_usage.total_tokens").Int()), true
			}
			tail.Window = cmp.Or(tail.Window, int(p.get("info.model_context_window").Int()))
		case "turn_aborted":
			tail.Interrupted, settled = tail.Interrupted || !settled, true
		case "error":
			if problem = p; unanswered != "" {
				settled = false
			}
			fallthrough
		case "task_complete", "turn_complete":
			if !settled && problem.str("message") != "" {
				tail.Fail(failure(problem), problem.str("codex_error_info"), at)
			} else if !settled && p.str("last_agent_message") == "" {
				unanswered = at
			}
			settled = true
		case "task_started":
			settled, unanswered = true, ""
		case "message", "function_call", "custom_tool_call":
			role := p.str("role")
			if settled = settled || role != "developer"; role == "" || role == "assistant" {
				tail.Answered, _ = time.Parse(time.RFC3339, at) // unknown is zero
				return tail, nil
			}
		}
	}
	return tail, nil
}

func (logs) LastReply(path string) (string, error) {
	return agent.LastReply(path, func(line string) (said string, beginsTurn bool) {
		p := payload{line, "payload."}
		if kind := p.str("type"); kind != "message" {
			return "", kind == "task_started"
		}
		if role := p.str("role"); role != "assistant" {
			return "", role == "user"
		}
		return logtext.Content(p.get("content")), false
	})
}
