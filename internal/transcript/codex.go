package transcript

import (
	"bytes"
	"cmp"
	"strings"
)

// Codex writes each message twice: for the model, and for the screen.
const (
	itemForm = iota + 1
	eventForm
)

const codexInstructions = "# AGENTS.md instructions"

// addCodex takes in a record, and reports whether it is one of Codex's. Before
// September 2025 items had no envelope, and the first line had no type.
func (c *collector) addCodex(r *record) bool {
	known := true
	switch kind := string(r.kind.word()); {
	case len(r.payload) == 0 && r.kind == nil:
		if r.timestamp != nil && r.member("id").isString() && r.member("instructions") != nil {
			c.codexSession(value(r.line).object())
		} else {
			known = r.member("record_type") != nil
		}
	case len(r.payload) == 0:
		known = c.codexItem(value(r.line).object())
	case kind == "session_meta":
		c.codexSession(r.payload)
	case kind == "turn_context":
	case kind == "response_item":
		known = c.codexItem(r.payload)
	case kind == "event_msg":
		c.codexEvent(r.payload)
	case kind == "compacted":
		summary := r.payload.member("message").text()
		if strings.HasPrefix(summary, "Another language model") {
			summary = after(summary, "\n")
		}
		c.compacted(summary)
	default:
		known = false
	}
	if known {
		c.Client = Codex
	}
	return known
}

// codexSession keeps the first header, since a fork repeats its parent's.
func (c *collector) codexSession(meta object) {
	if c.SessionID == "" {
		c.update(&c.SessionID, meta.member("id"))
		c.update(&c.Cwd, meta.member("cwd"))
		c.update(&c.Branch, meta.member("git").member("branch"))
		c.Delegated = meta.member("source").member("subagent") != nil
	}
}

func (c *collector) codexItem(item object) bool {
	switch string(item.member("type").word()) {
	case "message":
		role := item.member("role")
		if role.is("assistant") {
			c.codexReply(textOf(item.member("content"), c.decode), item.member("phase"), itemForm)
		} else if role.is("user") {
			var texts []string
			for part := range item.member("content").items() {
				// The project's instructions are long, and come again after each compaction.
				if said := part.member("text"); !bytes.HasPrefix(said.word(), []byte(codexInstructions)) {
					texts = append(texts, c.decode(said))
				}
			}
			c.codexPrompt(texts, itemForm)
		}
		return role.isString()
	case "function_call", "custom_tool_call", "local_shell_call":
		c.codexCall(item)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		c.codexResult(item)
	case "reasoning", "web_search_call", "ghost_snapshot":
	default:
		return false
	}
	return true
}

func (c *collector) codexPrompt(texts []string, form int) {
	for i, s := range texts {
		if c.Cwd == "" && strings.HasPrefix(s, "<environment_context>") {
			c.Cwd = c.hold(cmp.Or(element(s, "cwd"), firstLine(after(s, "Current working directory: "))))
		}
		if _, request, found := strings.Cut(s, "## My request for Codex:"); found {
			texts[i] = request
		} else if form == itemForm && hasAnyPrefix(s, "<image", "</image>", "Warning: apply_patch", "Warning: The maximum", "Another language model") {
			texts[i] = ""
		}
	}
	if said := usersWords(texts); said != "" && !c.echoed(said, form) {
		c.Forks = push(c.Forks, fork{Offset: c.now.Offset}, maxForks)
		c.prompt(Typed, said, "")
	}
}

func (c *collector) codexReply(said string, phase value, form int) {
	if !c.echoed(said, form) {
		said = withoutElement(said, "oai-mem-citation")
		if plan := element(said, "proposed_plan"); plan != "" {
			said = strings.TrimSpace(withoutElement(said, "proposed_plan") + "\nProposed plan:\n" + plan)
		}
		c.reply(said)
	}
	if phase.is("commentary") {
		c.end(MidTurn)
	} else {
		c.end(Finished)
	}
}

func (c *collector) codexEvent(event object) {
	switch string(event.member("type").word()) {
	case "user_message":
		c.codexPrompt([]string{c.decode(event.member("message"))}, eventForm)
	case "agent_message":
		c.codexReply(c.decode(event.member("message")), event.member("phase"), eventForm)
	case "item_completed":
		c.codexCompleted(event.member("item").object())
	case "patch_apply_end":
		if event.member("success").isTrue() {
			c.codexChanges(event.member("changes"))
		}
	case "exec_command_end":
		c.codexExecution(event, event.member("call_id"))
	case "token_count":
		if limits := event.member("rate_limits"); len(limits) > len("null") {
			c.Exhausted = isExhausted(limits)
		}
	case "task_complete", "turn_complete":
		c.codexTurnEnd(event)
	case "error":
		c.fail(event.member("message").text())
	case "turn_aborted":
		c.end(Interrupted)
	case "thread_rolled_back":
		if turns := min(number(string(event.member("num_turns"))), len(c.Forks)); turns > 0 {
			c.rewind(c.Forks[len(c.Forks)-turns].Offset)
		}
	case "thread_name_updated":
		c.update(&c.Title, event.member("thread_name"))
	}
}

func isExhausted(limits value) bool {
	if !bytes.Contains(limits, []byte("100")) && !bytes.Contains(limits, []byte("reached")) {
		return false // this follows every reply, so the usual case is kept cheap
	}
	full := func(window string) bool { return number(string(limits.member(window).member("used_percent"))) == 100 }
	return full("primary") || full("secondary") || limits.member("rate_limit_reached_type").isString()
}

// codexTurnEnd tells a finished turn from a failed one. Most versions log no
// error: a turn that hits the usage limit just ends without an answer.
func (c *collector) codexTurnEnd(event object) {
	switch problem := event.member("error").member("message"); {
	case problem.isString():
		c.fail(problem.text())
	case c.Ending != MidTurn:
	case c.Exhausted:
		c.fail("usage limit reached")
	case event.member("last_agent_message").isString():
		c.end(Finished)
	}
}

// codexCompleted reads the events that replaced the separate ones in 2026.
func (c *collector) codexCompleted(item object) {
	switch string(item.member("type").word()) {
	case "UserMessage":
		c.codexPrompt([]string{textOf(item.member("content"), c.decode)}, eventForm)
	case "AgentMessage":
		c.codexReply(textOf(item.member("content"), c.decode), item.member("phase"), eventForm)
	case "CommandExecution":
		c.codexExecution(item, item.member("id"))
	case "FileChange":
		if item.member("status").is("completed") {
			c.codexChanges(item.member("changes"))
		}
	}
}
