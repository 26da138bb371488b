//go:build e2e && linux

package rig

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

func sendJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "1")
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, body)
}

func sendEvents(w http.ResponseWriter, events ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// sendError answers as OpenAI's APIs do. A 429 is the usage limit that the client knows by that name.
func sendError(w http.ResponseWriter, status int, limit string) {
	kind, message := "server_error", "Scripted error"
	if status == http.StatusTooManyRequests {
		kind, message = limit, "The usage limit has been reached"
	}
	sendJSON(w, status, fmt.Sprintf(`{"error":{"type":%q,"code":%[1]q,"message":%q}}`, kind, message))
}

// parseResponses reads a request of Codex's.
func parseResponses(body string) Request {
	request := Request{Body: body, aside: strings.Contains(gjson.Get(body, "text.format").Raw, "title")}
	for _, item := range gjson.Get(body, "input").Array() {
		fromModel := item.Get("role").Str == "assistant" || strings.HasSuffix(item.Get("type").Str, "_call")
		request.add(flatten(item.Get("content"))+flatten(item.Get("input"))+flatten(item.Get("output")), fromModel)
	}
	request.offer(gjson.Get(body, "tools.#.name"))
	request.Compaction = strings.Contains(request.Latest, "CONTEXT CHECKPOINT COMPACTION")
	return request
}

// writeResponses calls tools from a script, as Codex's default model does. Give apply_patch a string as its input.
func writeResponses(w http.ResponseWriter, _ Request, reply Reply) {
	if reply.Status != 0 {
		sendError(w, reply.Status, "usage_limit_reached")
		return
	}
	events := []string{`{"type":"response.created","response":{"id":"resp_1"}}`}
	item := func(format string, args ...any) {
		events = append(events, `{"type":"response.output_item.done","item":`+fmt.Sprintf(format, args...)+`}`)
	}
	if reply.Text != "" {
		item(`{"type":"message","role":"assistant","id":"msg_%s","content":[{"type":"output_text","text":%s}]}`, rand.Text(), encode(reply.Text))
	}
	for _, tool := range reply.Tools {
		script := fmt.Sprintf("text(await tools.%s(%s));", tool.Name, encode(tool.Input))
		item(`{"type":"custom_tool_call","call_id":"call_%s","name":"exec","input":%s}`, rand.Text(), encode(script))
	}
	const completed = `{"type":"response.completed","response":{"id":"resp_1","usage":{"input_tokens":%d,"output_tokens":10,"total_tokens":%d}}}`
	sendEvents(w, append(events, fmt.Sprintf(completed, reply.Tokens, reply.Tokens+10))...)
}

// parseChat reads a request of Copilot CLI's.
func parseChat(body string) Request {
	request := Request{Body: body}
	for _, message := range gjson.Get(body, "messages").Array() {
		if role := message.Get("role").Str; role != "system" {
			request.add(flatten(message.Get("content")), role == "assistant")
		}
	}
	request.offer(gjson.Get(body, "tools.#.function.name"))
	request.aside = len(request.Tools) == 0
	return request
}

func writeChat(w http.ResponseWriter, request Request, reply Reply) {
	if reply.Status != 0 {
		sendError(w, reply.Status, "insufficient_quota")
		return
	}
	message, finish := `{"role":"assistant","content":`+encode(reply.Text), "stop"
	if len(reply.Tools) > 0 {
		var calls []string
		for index, tool := range reply.Tools {
			const call = `{"index":%d,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%s}}`
			calls = append(calls, fmt.Sprintf(call, index, rand.Text(), tool.Name, encode(encode(tool.Input))))
		}
		message, finish = message+`,"tool_calls":[`+strings.Join(calls, ",")+`]`, "tool_calls"
	}
	const answer = `{"id":"chat_%s","created":1,"model":"mock","choices":[{"index":0,%q:%s},"finish_reason":%q}],` +
		`"usage":{"prompt_tokens":%d,"completion_tokens":10,"total_tokens":%d}}`
	as := func(key string) string {
		return fmt.Sprintf(answer, rand.Text(), key, message, finish, reply.Tokens, reply.Tokens+10)
	}
	if gjson.Get(request.Body, "stream").Bool() {
		sendEvents(w, as("delta"), "[DONE]")
		return
	}
	sendJSON(w, http.StatusOK, as("message"))
}

// parseGemini reads a request of Gemini CLI's.
func parseGemini(body string) Request {
	request := Request{Body: body}
	for _, content := range gjson.Get(body, "contents").Array() {
		parts := content.Get("parts")
		request.add(flatten(parts)+flatten(parts.Get("#.functionResponse.response.{\"text\":output,\"content\":error}")), content.Get("role").Str == "model")
	}
	request.offer(gjson.Get(body, "tools.0.functionDeclarations.#.name"))
	request.aside = len(request.Tools) == 0
	return request
}

func writeGemini(w http.ResponseWriter, request Request, reply Reply) {
	if reply.Status != 0 {
		sendJSON(w, reply.Status, fmt.Sprintf(`{"error":{"code":%d,"message":"Scripted error"}}`, reply.Status))
		return
	}
	var parts []string
	if reply.Text != "" {
		parts = append(parts, `{"text":`+encode(reply.Text)+`}`)
	}
	for _, tool := range reply.Tools {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool.Name, encode(tool.Input)))
	}
	answer := fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"totalTokens":%d,"usageMetadata":{"promptTokenCount":%[2]d,"totalTokenCount":%[2]d}}`, strings.Join(parts, ","), reply.Tokens)
	if strings.HasSuffix(request.path, ":streamGenerateContent") {
		sendEvents(w, answer)
		return
	}
	sendJSON(w, http.StatusOK, answer)
}
