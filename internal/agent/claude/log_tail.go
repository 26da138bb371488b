package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"takeover/internal/agent"
	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// Estimates for what was added to the context after the last reply.
const (
	bytesPerToken  = 4
	tokensPerImage = 1500
)

func (logs) Tail(path string) (agent.Tail, error) {
	var (
		tail               agent.Tail
		settled, compacted bool
	)
	for line, err := range conversation.Backward(path) {
		if err != nil {
			return tail, err
		}
		switch rec := parseRecord(line); {
		case rec.sidechain:
		case rec.kind == "system" && !compacted && rec.get("subtype").Str == "compact_boundary":
			tail.Fill, compacted = max(tail.Fill, int(rec.get("compactMetadata.postTokens").Int())), true
		case rec.kind == "user":
			if !settled && !rec.meta && !rec.summary && !rec.opensWith("<local-command", "<command-name>", "<bash-") {
				tail.Interrupted, settled = rec.interrupts(), true
			}
			if !compacted {
				tail.Fill += estimateTokens(rec.message.Get("content"))
			}
		case rec.kind != "assistant":
		case rec.failure:
			if code := rec.get("error").Str; !settled {
				said := logtext.Content(rec.message.Get("content"))
				tail.Fail(conversation.Failure(code, said), code, rec.timestamp)
			}
			settled = true
		case rec.message.Get("model").Str != synthetic:
			tail.Answered, _ = time.Parse(time.RFC3339, rec.timestamp) // unknown is zero
			tail.Model = cmp.Or(rec.get("requestedModel").Str, rec.message.Get("model").Str)
			for _, key := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"} {
				if !compacted {
					tail.Fill += int(rec.message.Get("usage." + key).Int())
				}
			}
			return tail, nil
		}
	}
	return tail, nil
}

// opensWith reports whether a message's text starts with one of the prefixes.
func (rec *logRecord) opensWith(prefixes ...string) bool {
	return text.HasAnyPrefix(logtext.Content(rec.message.Get("content")), prefixes...)
}

func (rec *logRecord) interrupts() bool {
	return rec.opensWith(interruption) || slices.ContainsFunc(rec.message.Get("content").Array(), func(block gjson.Result) bool {
		if !isError(block) {
			return false
		}
		output := logtext.Content(block.Get("content"))
		return strings.HasPrefix(output, interruption) || strings.HasPrefix(output, rejection) && rejectionReason(output) == ""
	})
}

func estimateTokens(content gjson.Result) int {
	if !content.IsArray() {
		return len(content.Str) / bytesPerToken
	}
	tokens := 0
	for _, block := range content.ForEach {
		switch block.Get("type").Str {
		case "image":
			tokens += tokensPerImage
		case "tool_result":
			for _, inner := range block.Get("content").Array() {
				tokens += (len(inner.Str) + len(inner.Get("text").Str)) / bytesPerToken
				if inner.Get("type").Str == "image" {
					tokens += tokensPerImage
				}
			}
		default:
			tokens += len(block.Get("text").Str) / bytesPerToken
		}
	}
	return tokens
}

func (logs) LastReply(path string) (string, error) {
	return agent.LastReply(path, func(line string) (said string, beginsTurn bool) {
		switch rec := parseRecord(line); {
		case rec.sidechain:
		case rec.kind == "attachment":
			return "", isNudge(rec.attachment)
		case rec.kind == "user":
			return "", rec.message.Get("content.0.type").Str != "tool_result" && !rec.summary && !rec.opensWith(interruption) && (!rec.meta || rec.opensWith(stopFeedback, "<channel "))
		case rec.kind == "assistant" && !rec.failure && rec.message.Get("model").Str != synthetic:
			return logtext.Content(rec.message.Get("content")), false
		}
		return "", false
	})
}
