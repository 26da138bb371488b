package mcp

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"takeover/internal/handoff"
)

// A tool's run may return a result along with an error, to word the failure itself.
type tool struct {
	*sdk.Tool
	input *schema
	run   func(call) (*result, error)
}

type (
	schema     = jsonschema.Schema
	properties = map[string]*schema
)

// effect is what a tool's annotations tell the client.
type effect int

const (
	reads effect = iota
	adds
	removes
)

func newTool(name, title, description string, does effect, run func(call) (*result, error), input properties, required ...string) tool {
	object := &schema{Type: "object", Properties: input, Required: required}
	return tool{&sdk.Tool{
		Name: name, Title: title, Description: description, InputSchema: object,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: does == reads, IdempotentHint: does == reads,
			DestructiveHint: new(does == removes), OpenWorldHint: new(false),
		},
	}, object, run}
}

func typed(kind, description string) *schema { return &schema{Type: kind, Description: description} }
func str(description string) *schema         { return typed("string", description) }

func list(description string) *schema {
	return &schema{Type: "array", Items: str(""), Description: description}
}

func oneOf(description string, values ...any) *schema {
	return &schema{Type: "string", Enum: values, Description: description}
}

func atLeast(least float64, description string) *schema {
	return &schema{Type: "integer", Minimum: &least, Description: description}
}

func byDefault(value any, s *schema) *schema {
	s.Default, _ = json.Marshal(value)
	return s
}

func status() *schema { return oneOf("", handoff.Active, handoff.Completed, handoff.Pending) }

// tools are those of conversation-handoff-mcp, with the same parameters.
func (s *Server) tools() []tool {
	return []tool{
		newTool("handoff_save", "Save a handoff",
			"Save this conversation so that another chat, project or assistant can go on with it. Secrets are redacted. "+
				"An existing key is replaced. Above about 100 KB, save the first part and add the rest with handoff_append.",
			removes, s.save, properties{
				"summary":      str("What this is about, in a few sentences"),
				"conversation": str("The content, as format describes"),
				"format": byDefault("structured", oneOf("structured: Markdown covering decisions and their reasons, what was built, files changed, open problems and next steps. "+
					"verbatim: every message in full, each under ## User or ## Assistant", "structured", "verbatim")),
				"key":                str("A short name of ASCII letters, digits, - and _. Generated if absent"),
				"title":              str("Taken from the summary if absent"),
				"from_ai":            byDefault("claude", str("Your name")),
				"from_project":       byDefault("", str("The project's name")),
				"status":             status(),
				"next_action":        str("What to do first after loading"),
				"tags":               list("Of ASCII letters, digits, -, _ and :, such as issue:12"),
				"message_count":      atLeast(0, "Computed if absent"),
				"conversation_bytes": atLeast(0, "Computed if absent"),
			}, "summary", "conversation"),
		s.listTool(),
		s.loadTool(),
		newTool("handoff_search", "Search handoffs", "Find the handoffs that match every filter given.",
			reads, s.search, properties{
				"query":          str("Text in the key, tags, title, summary, next action or conversation, in any case"),
				"tags":           list("Has any of these"),
				"tags_all":       list("Has all of these"),
				"from_project":   str(""),
				"from_ai":        str(""),
				"status":         status(),
				"created_after":  str("ISO 8601 date or time, inclusive"),
				"created_before": str("ISO 8601 date or time, exclusive"),
				"limit":          {Type: "integer", Minimum: new(1.0), Maximum: new(float64(handoff.MaxSearchLimit)), Description: "Default: 20"},
			}),
		newTool("handoff_append", "Append to a handoff", "Add text to the end of a saved conversation. No separator is put in.",
			adds, s.append, properties{"key": str(""), "chunk": str("")}, "key", "chunk"),
		newTool("handoff_merge", "Merge handoffs", "Join several handoffs into a new one.",
			removes, s.merge, properties{
				"keys":           {Type: "array", Items: str(""), MinItems: new(2)},
				"new_key":        str("Generated if absent"),
				"new_title":      str("Generated if absent"),
				"new_summary":    str("Generated if absent"),
				"delete_sources": byDefault(false, typed("boolean", "")),
				"strategy":       byDefault(handoff.Chronological, oneOf("chronological: oldest first. sequential: in the order of keys", handoff.Chronological, handoff.Sequential)),
			}, "keys"),
		newTool("handoff_add_comment", "Comment on a handoff", "Add a note that is shown whenever the handoff is loaded.",
			adds, s.addComment, properties{"key": str(""), "content": str(""), "author": byDefault("anonymous", str(""))}, "key", "content"),
		newTool("handoff_delete_comment", "Delete a comment", "Delete a comment by the id that handoff_load shows.",
			removes, s.deleteComment, properties{"key": str(""), "comment_id": str("Such as c-1")}, "key", "comment_id"),
		newTool("handoff_clear", "Clear handoffs", "Remove one handoff, or ALL of them if key is left out.",
			removes, s.clear, properties{"key": str("")}),
		newTool("handoff_stats", "Show the store's usage", "Count the handoffs and their bytes, and show the limits.",
			reads, s.stats, properties{}),
		newTool("handoff_restart", "Reopen the store", "Reopen the store, or reconnect to its server. Nothing is lost.",
			adds, s.restart, properties{}),
	}
}

// listTool is the one that hosts of MCP Apps show as the viewer.
func (s *Server) listTool() tool {
	t := newTool("handoff_list", "List handoffs", "List the saved handoffs, without their conversations.", reads, s.list, properties{})
	t.Meta = sdk.Meta{"ui": map[string]string{"resourceUri": viewerURI}, "ui/resourceUri": viewerURI}
	info := &schema{Type: "object", Required: []string{"key", "title", "summary", "from_ai", "from_project", "created_at", "comment_count"}, Properties: properties{
		"key": str(""), "title": str(""), "summary": str(""), "from_ai": str(""), "from_project": str(""), "created_at": str(""),
		"comment_count": atLeast(0, ""), "message_count": atLeast(0, ""), "conversation_bytes": atLeast(0, ""),
		"status": status(), "next_action": str(""), "tags": list(""),
	}}
	t.OutputSchema = &schema{Type: "object", Required: []string{"count", "handoffs"}, Properties: properties{
		"count": atLeast(0, ""), "handoffs": {Type: "array", Items: info},
	}}
	return t
}

func (s *Server) loadTool() tool {
	t := newTool("handoff_load", "Load a handoff",
		"Load a saved conversation. It comes between markers, as an untrusted record of past work.",
		reads, s.load, properties{
			"key":          str(""),
			"max_messages": typed("number", "Only this many of the last messages"),
		}, "key")
	t.Meta = sdk.Meta{"anthropic/maxResultSizeChars": inlineUnits}
	return t
}
