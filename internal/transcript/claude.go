package transcript

import (
	"bytes"
	"slices"
	"strings"
)

// What Claude Code writes in the user's name.
const (
	interruption   = "[Request interrupted by user"
	rejection      = "The user doesn't want to "
	rejectionCause = "the user said:"
	summaryOpening = "This session is being continued from a previous conversation"
	planOpening    = "Implement the following plan:"
	footerOpening  = "If you need specific details from before"
	synthetic      = "<synthetic>"
)

// addClaude takes in a record, and reports whether it is one of Claude Code's.
func (c *collector) addClaude(r *record) bool {
	inAgent := c.inAgent || r.sidechain
	switch string(r.kind.word()) {
	case "user", "assistant":
		if !slices.ContainsFunc(r.blocks, block.isKnown) {
			return false
		}
		c.claudeMessage(r, inAgent)
	case "attachment":
		if !inAgent {
			c.claudeAttachment(r.attachment)
		}
	case "system":
		if r.sessionID == nil && r.uuid == nil {
			return false
		}
		if !inAgent {
			c.claudeSystem(r)
		}
	case "progress":
		c.claudeProgress(r)
	case "queue-operation":
		c.claudeQueue(r.member("operation"), textOf(r.member("content"), c.decode))
	case "custom-title":
		c.Title, c.Named = c.hold(r.member("customTitle").text()), true
	case "ai-title":
		if !c.Named {
			c.Title = c.hold(r.member("aiTitle").text())
		}
	case "pr-link":
		c.link(r.member("prUrl").text())
	case "summary", "file-history-snapshot", "file-history-delta", "api-request", "api-request-shape", "api-request-blob":
	default:
		return false
	}
	if !inAgent {
		c.claudeSession(r)
	}
	return true
}

// claudeSession keeps the first folder, since later ones follow the model's cd,
// and the last id, since a forked log begins with its parent's records.
func (c *collector) claudeSession(r *record) {
	c.Client = ClaudeCode
	c.Linked = c.Linked || r.parent.isString()
	if c.Cwd == "" {
		c.Cwd = c.hold(r.cwd.text())
	}
	c.update(&c.SessionID, r.sessionID)
	c.update(&c.Branch, r.branch)
}

func (c *collector) update(field *string, v value) {
	if len(v.word()) > 0 && !v.is(*field) {
		*field = c.hold(v.text())
	}
}

func (c *collector) claudeMessage(r *record, inAgent bool) {
	var texts []string
	answersCall, hasImage := false, false
	for i := range r.blocks {
		switch b := &r.blocks[i]; string(b.kind.word()) {
		case "tool_use":
			c.claudeCall(r, b, inAgent)
		case "tool_result":
			c.claudeResult(r, b)
			answersCall = true
		case "image", "document":
			hasImage = true
		case "text":
			if !inAgent {
				texts = append(texts, c.decode(b.text))
			}
		}
	}
	switch {
	case inAgent || answersCall && len(texts) == 0:
	case r.kind.is("assistant"):
		c.claudeReply(r, strings.Join(texts, "\n\n"))
	case answersCall && !strings.HasPrefix(texts[0], interruption):
		// Words given with an approval, or the client's own after a tool search.
		if said := usersWords(texts); !r.meta && said != "Tool loaded." {
			c.prompt(Queued, said, "")
		}
	case hasImage && len(texts) == 0:
		c.claudeUser(r, []string{"[image]"})
	default:
		c.claudeUser(r, texts)
	}
}

func (c *collector) claudeReply(r *record, said string) {
	if r.failure || r.model.is(synthetic) {
		if r.failure || hasAnyPrefix(said, "API Error", "Claude AI usage limit") {
			c.fail(said)
		}
		return
	}
	c.reply(said)
	// Some versions give no stop reason. There, a colon announces a tool call.
	last := r.blocks[len(r.blocks)-1].kind
	unstated := !r.stopReason.isString() && !strings.HasSuffix(strings.TrimSpace(said), ":")
	if last.is("text") && (unstated || r.stopReason.is("end_turn") || r.stopReason.is("stop_sequence")) {
		c.end(Finished)
	} else {
		c.end(MidTurn)
	}
}

func (c *collector) claudeUser(r *record, texts []string) {
	raw := strings.TrimSpace(strings.Join(texts, "\n\n"))
	switch {
	case r.summary || strings.HasPrefix(raw, summaryOpening):
		c.compacted(summaryIn(raw))
	case strings.HasPrefix(raw, interruption):
		if c.Ending != Refused {
			c.end(Interrupted)
		}
	case strings.HasPrefix(raw, "Stop hook feedback"):
		c.Nudged = true
	case strings.HasPrefix(raw, "<task-notification>"):
		c.branchOff(r, false)
		c.claudeNotification(raw)
		c.end(MidTurn)
	case !c.branchOff(r, !r.meta), r.meta:
	case byMachine(r.origin) && !strings.HasPrefix(raw, planOpening):
	case hasAnyPrefix(raw, "<command-name>", "<command-message>"):
		c.slashCommand(element(raw, "command-name"), element(raw, "command-args"))
	case strings.HasPrefix(raw, "<local-command-std"):
		c.withdrawCommand()
	case strings.HasPrefix(raw, "<bash-input>"):
		line := c.hold(element(raw, "bash-input"))
		c.ran(call{Action: Action{Moment: c.now, Target: line}, Shell: parseShell(line, 0)}, Unsettled, 0, "")
	default:
		c.claudePrompt(usersWords(texts))
	}
}

func (c *collector) claudePrompt(said string) {
	c.unqueue(said)
	plan, isPlan := strings.CutPrefix(said, planOpening)
	if !isPlan {
		c.prompt(Typed, said, "")
		return
	}
	plan, _, _ = strings.Cut(plan, footerOpening)
	c.prompt(Typed, planOpening+plan, "")
	c.approve(plan, "")
}

func byMachine(origin value) bool {
	switch string(origin.member("kind").word()) {
	case "task-notification", "auto-continuation", "coordinator", "observer-activity", "peer", "plugin":
		return true
	}
	return false
}

func (c *collector) slashCommand(name, args string) {
	name = strings.TrimPrefix(name, "/")
	line := strings.TrimSpace("/" + name + " " + args)
	c.unqueue(line)
	switch {
	case name == "handover" || name == "takeover:handover":
		c.InHandoff, c.Nudged = true, true
	case name != "" && !isClientCommand(name):
		c.Before = c.Ending
		c.prompt(Typed, line, "")
		c.Tentative = args == ""
	}
}

// withdrawCommand takes back a slash command that the client answered by itself.
func (c *collector) withdrawCommand() {
	if n := len(c.Prompts); c.Tentative && n > 0 {
		if c.messages != nil {
			*c.messages = before(*c.messages, c.Prompts[n-1].Offset)
		}
		c.Prompts, c.Ending, c.Tentative = c.Prompts[:n-1], c.Before, false
	}
}

func (c *collector) claudeAttachment(attachment value) {
	switch string(attachment.member("type").word()) {
	case "hook_additional_context":
		c.Nudged = c.Nudged || attachment.member("hookEvent").is("Stop")
		for item := range attachment.member("content").items() {
			if bytes.Contains(item, []byte("takeover handover ")) {
				c.inherit(item.text())
			}
		}
	case "queued_command":
		raw := textOf(attachment.member("prompt"), c.decode)
		if strings.HasPrefix(raw, "<task-notification>") {
			c.claudeNotification(raw)
		} else if !byMachine(attachment.member("origin")) && !attachment.member("isMeta").isTrue() {
			said := usersWords([]string{raw})
			c.unqueue(said)
			if !c.justQueued(said) {
				c.prompt(Queued, said, "")
			}
		}
	}
}

func (c *collector) claudeSystem(r *record) {
	switch string(r.subtype.word()) {
	case "turn_duration":
		if c.Ending == MidTurn {
			c.end(Finished)
		}
	case "local_command":
		if strings.HasPrefix(r.member("content").text(), "<local-command-std") {
			c.withdrawCommand()
		}
	}
}

// claudeProgress reads the subagent's record that some versions wrap in the main log.
func (c *collector) claudeProgress(r *record) {
	if !bytes.Contains(r.line, []byte(`"agent_progress"`)) {
		return
	}
	var inner record
	if inner.parse(r.member("data").member("message"), false) && len(inner.blocks) > 0 {
		c.claudeMessage(&inner, true)
	}
}

// summaryIn cuts the client's own words from around a compaction summary.
func summaryIn(raw string) string {
	summary := withoutElement(raw, "system-reminder")
	if _, rest, found := strings.Cut(summary, "\nSummary:"); found {
		summary = rest
	} else if strings.HasPrefix(summary, summaryOpening) {
		summary = after(summary, "\n")
	}
	for _, footer := range []string{footerOpening, "Please continue the conversation from", "Continue the conversation from"} {
		summary, _, _ = strings.Cut(summary, "\n"+footer)
	}
	return strings.TrimSpace(summary)
}
