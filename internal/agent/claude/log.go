package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

const synthetic = "<synthetic>" // the model of a message that the client made up

// A logRecord is one line of a transcript.
type logRecord struct {
	line                              string
	kind, timestamp, uuid             string
	session, cwd, branch              string
	version, entrypoint               string
	parent, message                   gjson.Result
	attachment, origin                gjson.Result
	sidechain, meta, summary, failure bool
}

// parseRecord stops as soon as the rest cannot matter, which spares the bulk
// of a log: the second copy of each tool result, and bookkeeping.
func parseRecord(line string) (rec logRecord) {
	rec.line = line
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "type":
			if rec.kind = value.Str; rec.kind == "progress" || text.HasAnyPrefix(rec.kind, "api-request", "file-history-") {
				return rec
			}
		case "timestamp":
			if rec.timestamp = value.Str; rec.kind == "user" && rec.message.Get("content.0.type").Str == "tool_result" {
				return rec
			}
		case "uuid":
			rec.uuid = value.Str
		case "parentUuid":
			rec.parent = value
		case "sessionId":
			rec.session = value.Str
		case "cwd":
			rec.cwd = value.Str
		case "gitBranch":
			rec.branch = value.Str
		case "version":
			rec.version = value.Str
		case "entrypoint":
			rec.entrypoint = value.Str
		case "message":
			rec.message = value
		case "attachment":
			rec.attachment = value
		case "origin":
			rec.origin = value
		case "isSidechain":
			rec.sidechain = value.Bool()
		case "isMeta":
			rec.meta = value.Bool()
		case "isCompactSummary":
			rec.summary = value.Bool()
		case "isApiErrorMessage":
			rec.failure = value.Bool()
		}
	}
	return rec
}

// get finds what parseRecord does not keep, or did not reach.
func (rec *logRecord) get(path string) gjson.Result { return gjson.Get(rec.line, path) }

// A logReader reads a transcript.
type logReader struct {
	Linked   bool     // records name their parents
	Begun    bool     // a message was read
	Subagent bool     // the log is a subagent's own
	Attended bool     // a person gave a prompt
	Taken    []uint32 `json:",omitempty"` // prompts just taken from the queue, which may be logged again

	early []string // results logged before their calls, as some versions do with fast tools
}

func (l *logReader) Line(r *conversation.Recorder, line string) conversation.Line {
	rec := parseRecord(line)
	if (rec.timestamp == "" && rec.parent.Exists() && rec.kind != "progress" || line[len(line)-1] != '}') && !gjson.Valid(line) {
		// After a crash, the next record is appended to the half-written one.
		start := strings.LastIndex(line, `{"parentUuid"`)
		if start <= 0 || !gjson.Valid(line[start:]) {
			return conversation.Stray
		}
		rec = parseRecord(line[start:])
	}
	if !l.Begun && rec.message.Exists() && !r.Delegated {
		l.Begun, l.Subagent = true, rec.sidechain && rec.get("agentId").Str != ""
	}
	if l.Subagent {
		rec.session, r.Unattended = "agent-"+cmp.Or(rec.get("agentId").Str, strings.TrimPrefix(r.ID, "agent-")), true
	} else if rec.sidechain {
		r.Delegated = true
	}
	r.At(rec.timestamp)
	if !r.Delegated && (rec.uuid != "" || rec.message.Exists()) {
		l.Linked = l.Linked || rec.parent.Str != ""
		r.Identify(rec.session, rec.cwd, rec.version)
		r.OnBranch(rec.branch)
		if rec.entrypoint != "" && !l.Subagent {
			r.Unattended = !l.Attended && isHeadless(rec.entrypoint)
		}
	}
	switch {
	case l.record(r, &rec):
		return conversation.Known
	case rec.message.IsObject() || rec.parent.Exists() || rec.session != "" && (rec.uuid != "" || rec.kind == "" || rec.kind == "user" || rec.kind == "assistant"):
		return conversation.Strange
	case rec.session != "": // bookkeeping has a type and no ID
		return conversation.Known
	}
	return conversation.Stray
}

// isHeadless knows `claude -p` and the GitHub action. People attend programs built on the SDKs.
func isHeadless(entrypoint string) bool {
	return entrypoint == "sdk-cli" || entrypoint == "claude-code-github-action"
}

// record reports whether it understood rec.
func (l *logReader) record(r *conversation.Recorder, rec *logRecord) bool {
	switch rec.kind {
	case "user", "assistant":
		return l.message(r, rec)
	case "attachment":
		l.attachment(r, rec)
	case "system":
		l.system(r, rec)
		return rec.session != "" || rec.uuid != ""
	case "progress":
		// Some versions wrap a subagent's records in the main log.
		if strings.Contains(rec.line, "agent_progress") {
			inner := parseRecord(rec.get("data.message").Raw)
			r.Delegated = true
			l.message(r, &inner)
		}
	case "queue-operation":
		l.queue(r, rec.get("operation").Str, logtext.Content(rec.get("content")))
	case "custom-title":
		r.Entitle(rec.get("customTitle").Str, true)
	case "ai-title":
		r.Entitle(rec.get("aiTitle").Str, false)
	case "pr-link":
		r.Proposed(rec.get("prUrl").Str)
	case "continued-in":
		// The work goes on under the next ID, so none is left undone here.
		if next := logtext.Identifier(rec.get("continuedInSessionId").Str); next != r.ID {
			r.Successor, r.Ending = next, conversation.Finished
		}
	default:
		return rec.kind == "summary" || text.HasAnyPrefix(rec.kind, "api-request", "file-history-")
	}
	return true
}

func (l *logReader) message(r *conversation.Recorder, rec *logRecord) (known bool) {
	var texts []string
	content, last := rec.message.Get("content"), "text"
	if content.Type == gjson.String {
		texts, known = []string{content.Str}, true
	}
	answersCall, hasImage := false, false
	for _, block := range content.ForEach {
		switch kind := block.Get("type").Str; kind {
		case "tool_use":
			l.reply(r, rec, texts, false)
			texts, last = nil, kind
			l.call(r, rec, block)
		case "tool_result":
			l.result(r, rec, block)
			answersCall = true
		case "image", "document":
			hasImage = true
		case "text":
			texts, last = append(texts, block.Get("text").Str), kind
		case "thinking", "redacted_thinking":
			last = kind
		default:
			continue
		}
		known = true
	}
	switch {
	case !known || r.Delegated || last == "tool_use" || answersCall && len(texts) == 0:
	case rec.kind == "assistant":
		l.reply(r, rec, texts, last == "text")
	case answersCall && !strings.HasPrefix(texts[0], interruption):
		// Words given with an approval, or the client's own after a tool search.
		if said := usersWords(texts...); said != "Tool loaded." && !rec.get("isMeta").Bool() {
			r.Prompt(conversation.Queued, said, "")
		}
	case hasImage && len(texts) == 0:
		l.user(r, rec, []string{"[image]"})
	default:
		l.user(r, rec, texts)
	}
	return known
}

func (l *logReader) reply(r *conversation.Recorder, rec *logRecord, texts []string, mayEnd bool) {
	said := strings.TrimSpace(strings.Join(texts, "\n\n"))
	switch {
	case rec.failure || said != "" && rec.message.Get("model").Str == synthetic:
		if rec.failure || text.HasAnyPrefix(said, "API Error", "Claude AI usage limit") {
			r.Stop(conversation.Failure(rec.get("error").Str, said), said)
		}
	case !mayEnd:
		r.Reply(said, false)
	default:
		// Some versions give no stop reason. There, a colon announces a tool call.
		reason := rec.message.Get("stop_reason").Str
		r.Reply(said, reason == "end_turn" || reason == "stop_sequence" || reason == "" && !strings.HasSuffix(said, ":"))
	}
}

func (l *logReader) system(r *conversation.Recorder, rec *logRecord) {
	switch rec.get("subtype").Str {
	case "turn_duration":
		if r.Ending == conversation.MidTurn {
			r.End(conversation.Finished)
		}
	case "local_command":
		switch content := rec.get("content").Str; {
		case strings.HasPrefix(content, "<local-command-std"):
			r.Answered()
		case logtext.Element(content, "command-name") == "/goal":
			l.slashCommand(r, content)
		}
	}
}

// taken reports whether the prompt was already recorded from the queue's own records.
func (l *logReader) taken(item string) bool {
	i := slices.Index(l.Taken, logtext.Hash(strings.TrimSpace(item)))
	if i >= 0 {
		l.Taken = slices.Delete(l.Taken, i, i+1)
	}
	return i >= 0
}
