// Package events keeps hooks.jsonl: one line for each hook call, holding chosen
// fields and never a prompt, a reply or the environment.
//
// What goes wrong inside a hook is logged for doctor in failures/log.jsonl, and waits in
// failures/unshown.jsonl until the person has seen it. Both are journals of one list.
package events

import (
	"encoding/json"
	"os"
	"time"

	"takeover/internal/config"
	"takeover/internal/redact"
	"takeover/internal/rotate"
	"takeover/internal/text"
)

// TagVariable names the environment variable that holds the id of the
// `takeover run` above this process, if there is one.
const TagVariable = "TAKEOVER_LAUNCH"

const (
	formatVersion = 1
	maxLogBytes   = 1 << 20
	generations   = 3

	maxNameUnits = 100
	maxTextUnits = 500
	maxPathUnits = 4096
	// Text is redacted before it is cut, so that no half of a secret is left.
	// This bounds that work.
	maxScannedUnits = 16 * maxTextUnits
)

// Event is one line of the log.
type Event struct {
	Version          int    `json:"v"`
	At               int64  `json:"at"` // milliseconds since 1970
	Name             string `json:"hook_event_name"`
	SessionID        string `json:"session_id,omitempty"`
	Source           string `json:"source,omitempty"`
	Reason           string `json:"reason,omitempty"`
	Error            string `json:"error,omitempty"`
	ErrorDetails     string `json:"error_details,omitempty"`
	NotificationType string `json:"notification_type,omitempty"`
	Message          string `json:"message,omitempty"`
	Trigger          string `json:"trigger,omitempty"`
	ToolName         string `json:"tool_name,omitempty"`
	Cwd              string `json:"cwd,omitempty"`
	TranscriptPath   string `json:"transcript_path,omitempty"`
	PID              int    `json:"pid,omitempty"` // of the client
	Tag              string `json:"session_tag,omitempty"`
}

// Time returns At as a time.
func (e Event) Time() time.Time { return time.UnixMilli(e.At) }

// Append adds e to the log, cleaned. It fills in the version, and the time
// and the launch tag where they are missing.
func Append(e Event) error {
	log, err := open()
	if err != nil {
		return err
	}
	line, err := json.Marshal(e.Cleaned())
	if err != nil {
		return err
	}
	return log.Append(line)
}

// Cleaned returns e as it is logged: complete, redacted and of bounded size.
func (e Event) Cleaned() Event {
	e.Version = formatVersion
	if e.At == 0 {
		e.At = time.Now().UnixMilli()
	}
	if e.Tag == "" {
		e.Tag = os.Getenv(TagVariable)
	}
	for _, name := range []*string{&e.Name, &e.SessionID, &e.Source, &e.NotificationType, &e.Trigger, &e.ToolName, &e.Tag} {
		*name = text.Clip(*name, maxNameUnits)
	}
	for _, path := range []*string{&e.Cwd, &e.TranscriptPath} {
		*path = text.Clip(*path, maxPathUnits)
	}
	for _, free := range []*string{&e.Reason, &e.Error, &e.ErrorDetails, &e.Message} {
		if *free != "" {
			clean, _ := redact.Text(text.Clip(*free, maxScannedUnits))
			*free = text.Clip(clean, maxTextUnits)
		}
	}
	return e
}

func open() (rotate.Log, error) {
	path, err := config.StateDir("hooks.jsonl")
	return rotate.Log{Path: path, MaxBytes: maxLogBytes, Generations: generations}, err
}
