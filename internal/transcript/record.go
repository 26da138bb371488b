package transcript

import (
	"bytes"
	"strings"
	"time"
)

// A record is one line of a log, split into undecoded parts.
type record struct {
	line []byte

	kind, subtype, timestamp          value
	uuid, parent                      value
	sessionID, cwd, branch            value
	attachment, origin                value
	payload                           object // Codex wraps everything in one
	requestedModel                    value
	sidechain, meta, summary, failure bool

	hasMessage               bool
	model, stopReason, usage value
	blocks                   []block
}

// A block is one element of a message's content. Plain content is one text block.
type block struct {
	kind, text      value
	id, name, input value
	content         value
	isError         bool
}

func (b block) isKnown() bool {
	switch string(b.kind.word()) {
	case "text", "thinking", "redacted_thinking", "tool_use", "tool_result", "image", "document":
		return true
	}
	return false
}

const textKind = `"text"`

// parse splits line into r, and reports whether it is an object. If hurried, it
// stops as soon as the rest cannot matter, whatever the order of the keys.
func (r *record) parse(line []byte, hurried bool) bool {
	line = bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))
	*r = record{line: line, blocks: r.blocks[:0], payload: r.payload[:0]}
	c := cursor{data: line}
	if c.peek() != '{' {
		return false
	}
	for key := range c.members() {
		switch string(key) {
		case "message":
			r.parseMessage(&c)
		case "payload":
			r.payload = r.payload.read(&c)
		default:
			r.set(key, c.value())
		}
		if hurried && r.hasEnough() {
			break
		}
	}
	return !c.broken
}

func (r *record) set(key []byte, v value) {
	switch string(key) {
	case "type":
		r.kind = v
	case "subtype":
		r.subtype = v
	case "timestamp":
		r.timestamp = v
	case "uuid":
		r.uuid = v
	case "parentUuid":
		r.parent = v
	case "sessionId":
		r.sessionID = v
	case "cwd":
		r.cwd = v
	case "gitBranch":
		r.branch = v
	case "attachment":
		r.attachment = v
	case "origin":
		r.origin = v
	case "requestedModel":
		r.requestedModel = v
	case "isSidechain":
		r.sidechain = v.isTrue()
	case "isMeta":
		r.meta = v.isTrue()
	case "isCompactSummary":
		r.summary = v.isTrue()
	case "isApiErrorMessage":
		r.failure = v.isTrue()
	}
}

// hasEnough spares the bulk of a log: the second copy of each tool result, and bookkeeping.
func (r *record) hasEnough() bool {
	switch string(r.kind.word()) {
	case "user":
		return len(r.blocks) == 1 && r.blocks[0].kind.is("tool_result")
	case "progress", "file-history-snapshot", "api-request", "api-request-shape", "api-request-blob":
		return true
	}
	return false
}

func (r *record) parseMessage(c *cursor) {
	r.hasMessage = c.peek() == '{'
	for key := range c.members() {
		switch string(key) {
		case "content":
			r.parseContent(c)
		case "model":
			r.model = c.value()
		case "stop_reason":
			r.stopReason = c.value()
		case "usage":
			r.usage = c.value()
		default:
			c.value()
		}
	}
}

func (r *record) parseContent(c *cursor) {
	if c.peek() == '"' {
		r.blocks = append(r.blocks, block{kind: value(textKind), text: c.value()})
		return
	}
	for more := c.enter('[', ']'); more; more = c.advance(']') {
		var b block
		for key := range c.members() {
			switch v := c.value(); string(key) {
			case "type":
				b.kind = v
			case "text":
				b.text = v
			case "id", "tool_use_id":
				b.id = v
			case "name":
				b.name = v
			case "input":
				b.input = v
			case "content":
				b.content = v
			case "is_error":
				b.isError = v.isTrue()
			}
		}
		if b.kind != nil && len(r.blocks) < maxBlocks {
			r.blocks = append(r.blocks, b)
		}
	}
}

// resemblesTalk tells a part of the conversation in an unknown form from bookkeeping, which has a type and no id.
func (r *record) resemblesTalk() bool {
	return r.hasMessage || r.parent != nil || len(r.payload) > 0 && r.timestamp != nil ||
		r.sessionID != nil && (r.uuid != nil || r.kind == nil || r.kind.is("user") || r.kind.is("assistant"))
}

// member finds a key that parse does not keep, or did not reach.
func (r *record) member(name string) value { return value(r.line).member(name) }

// time returns the record's time, or the zero time.
func (r *record) time() time.Time {
	var t time.Time
	if t.UnmarshalText(r.timestamp.word()) != nil {
		return time.Time{}
	}
	return t.UTC()
}

// textOf decodes content that is a string or a list of blocks.
func textOf(content value, decode func(value) string) string {
	if content.isString() {
		return decode(content)
	}
	var parts []string
	for item := range content.items() {
		if part := decode(item.member("text")); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}
