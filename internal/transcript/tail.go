package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Tail is the state of a Claude Code conversation at the end of its log.
type Tail struct {
	Fill        int       // tokens in the context window
	Model       string    // with any "[1m]" suffix
	Interrupted bool      // the last turn ended by Esc or a refusal
	Answered    time.Time // when the model last replied; zero if it never did
}

// Estimates for what was added to the context after the last reply.
const (
	bytesPerToken  = 4
	tokensPerImage = 1500
)

// ReadTail reads back from the end of a log to the last reply, and no further.
func ReadTail(path string) (Tail, error) {
	log, err := openLog(path)
	if err != nil {
		return Tail{}, err
	}
	defer log.close()
	var (
		tail               Tail
		r                  record
		settled, compacted bool
	)
	for line := range log.backward(maxTailSearch) {
		if !r.parse(line, false) || r.sidechain {
			continue
		}
		switch {
		case r.subtype.is("compact_boundary") && !compacted:
			tail.Fill = max(tail.Fill, int(r.member("compactMetadata").get("postTokens").Int()))
			compacted = true
		case r.kind.is("user"):
			if !settled && !r.meta && !r.summary && !opensWith(&r, "<local-command", "<command-name>", "<bash-") {
				tail.Interrupted, settled = r.interrupts(), true
			}
			if !compacted {
				tail.Fill += r.estimateTokens()
			}
		case r.kind.is("assistant") && (r.failure || r.model.is(synthetic)):
			settled = settled || r.failure
		case r.kind.is("assistant"):
			tail.Answered = r.time()
			tail.Model = cmp.Or(r.requestedModel.text(), r.model.text())
			for _, key := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"} {
				if !compacted {
					tail.Fill += number(string(r.usage.member(key)))
				}
			}
			return tail, log.err
		}
	}
	return tail, log.err
}

// opensWith reports whether a message's first text starts with one of the prefixes.
func opensWith(r *record, prefixes ...string) bool {
	return len(r.blocks) > 0 && hasAnyPrefix(r.blocks[0].text.opening(lineText), prefixes...)
}

func (r *record) interrupts() bool {
	return slices.ContainsFunc(r.blocks, func(b block) bool {
		if !b.isError {
			return strings.HasPrefix(b.text.opening(lineText), interruption)
		}
		output := textOf(b.content, func(v value) string { return v.opening(lineText) })
		return strings.HasPrefix(output, interruption) || strings.HasPrefix(output, rejection) && !strings.Contains(output, rejectionCause)
	})
}

func (r *record) estimateTokens() int {
	size, images := 0, 0
	for _, b := range r.blocks {
		size += len(b.text) + len(b.content.word())
		if b.kind.is("image") {
			images++
		}
		for item := range b.content.items() {
			if size += len(item.member("text")); item.member("type").is("image") {
				images++
			}
		}
	}
	return size/bytesPerToken + images*tokensPerImage
}

// LastReply returns, unredacted, all that the model said in the last turn of a Claude Code log.
func LastReply(path string) (string, error) {
	log, err := openLog(path)
	if err != nil {
		return "", err
	}
	defer log.close()
	var (
		parts []string
		r     record
	)
	for line := range log.backward(maxTailSearch) {
		if !r.parse(line, false) || r.sidechain {
			continue
		}
		if r.beginsTurn() {
			break
		}
		for _, b := range slices.Backward(r.blocks) {
			if r.kind.is("assistant") && b.kind.is("text") && !r.failure && !r.model.is(synthetic) {
				parts = append(parts, b.text.whole())
			}
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "\n\n"), log.err
}

// beginsTurn reports whether the record is a prompt, or a Stop hook's call for another turn.
func (r *record) beginsTurn() bool {
	if r.kind.is("attachment") {
		return r.attachment.member("type").is("hook_additional_context") && r.attachment.member("hookEvent").is("Stop")
	}
	return r.kind.is("user") && len(r.blocks) > 0 && !r.blocks[0].kind.is("tool_result") && !r.summary &&
		!opensWith(r, interruption) && (!r.meta || opensWith(r, "Stop hook feedback"))
}
