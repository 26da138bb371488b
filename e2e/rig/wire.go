//go:build e2e && linux

package rig

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/text"
)

// Request is what reached the model.
type Request struct {
	Text       string   // every message, decoded: prompts, hook context, replies and tool results
	Latest     string   // the part of Text after the model's last reply
	Tools      []string // the tools on offer
	Compaction bool     // the client asks for a summary
	Body       string   // the JSON as sent

	path  string
	aside bool // the client asks for something of its own, such as a title
}

func (r *Request) add(content string, fromModel bool) {
	r.Text += content
	if r.Latest += content; fromModel {
		r.Latest = ""
	}
}

func (r *Request) offer(names gjson.Result) {
	for _, name := range names.Array() {
		r.Tools = append(r.Tools, name.Str)
	}
}

func parseRequest(body string) Request {
	request := Request{Body: body}
	for _, message := range gjson.Get(body, "messages").Array() {
		request.add(flatten(message.Get("content")), message.Get("role").Str == "assistant")
	}
	request.offer(gjson.Get(body, "tools.#.name"))
	request.Compaction = strings.Contains(request.Latest, "create a detailed summary of")
	request.aside = len(request.Tools) == 0 && !request.Compaction
	return request
}

func flatten(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str + "\n\n"
	}
	var all strings.Builder
	for _, block := range content.Array() {
		all.WriteString(flatten(block.Get("text")) + flatten(block.Get("content")) + block.Get("input").Raw)
	}
	return all.String()
}

// excerpt drops the client's standing lists and long lines, so that a failure's log stays readable.
func (r Request) excerpt() string {
	if r.Compaction {
		return "(a request for a summary)"
	}
	var short strings.Builder
	for paragraph := range strings.SplitSeq(r.Latest, "\n\n") {
		if !strings.Contains(paragraph, "dataviz:") && !strings.Contains(paragraph, "deferred tools") && !strings.Contains(paragraph, "agent types") {
			short.WriteString(text.Clip(paragraph, 1200) + "\n")
		}
	}
	return short.String()
}

var errorTypes = map[int]string{
	http.StatusBadRequest:      "invalid_request_error",
	http.StatusUnauthorized:    "authentication_error",
	http.StatusTooManyRequests: "rate_limit_error",
}

func writeReply(w http.ResponseWriter, request Request, reply Reply) {
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Status)
		_, _ = fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"message":"Scripted error"}}`, cmp.Or(errorTypes[reply.Status], "api_error"))
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string, args ...any) {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(fields, args...))
	}
	index := 0
	block := func(start, delta string) {
		event("content_block_start", `,"index":%d,"content_block":%s`, index, start)
		event("content_block_delta", `,"index":%d,"delta":%s`, index, delta)
		event("content_block_stop", `,"index":%d`, index)
		index++
	}

	event("message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[],"usage":{"input_tokens":%d,"output_tokens":1}}`,
		rand.Text(), gjson.Get(request.Body, "model").Raw, reply.Tokens)
	if reply.Text != "" {
		block(`{"type":"text","text":""}`, `{"type":"text_delta","text":`+encode(reply.Text)+`}`)
	}
	stop := "end_turn"
	for _, tool := range reply.Tools {
		stop = "tool_use"
		block(fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, rand.Text(), tool.Name),
			`{"type":"input_json_delta","partial_json":`+encode(encode(tool.Input))+`}`)
	}
	event("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":50}`, stop)
	event("message_stop", "")
}
