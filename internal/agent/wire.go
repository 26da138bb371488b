package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"takeover/internal/session"
	"takeover/internal/text"
)

// ErrNoEvent means that a hook's input does not say what happened.
var ErrNoEvent = errors.New("the hook input has no hook_event_name")

// ReadInput fills payload from a hook's input. A field whose type has changed is left empty, and costs no other.
func ReadInput(input []byte, payload any) error {
	err := json.Unmarshal(input, payload)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && mismatch.Field != "" {
		return nil
	}
	return fmt.Errorf("the hook input is not a JSON object: %w", err)
}

// OutputLine returns output as one line of JSON, or nothing if it has nothing to say.
func OutputLine[T any](output T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(output) != nil || line.String() == "{}\n" {
		return nil
	}
	return line.Bytes()
}

// maxCommandUnits holds a command and its first argument.
const maxCommandUnits = 200

// TypedCommand returns which of our commands a prompt names after sigil, the name as it was
// typed, which may be takeover:handover, and the first argument. The user may have one of that name.
func TypedCommand(prompt, sigil string) (command session.Command, name, argument string) {
	line, ok := strings.CutPrefix(strings.TrimSpace(prompt), sigil)
	words := append(strings.Fields(text.Clip(line, maxCommandUnits)), "", "")
	command = session.Command(strings.TrimPrefix(words[0], "takeover:"))
	if !ok || !strings.HasPrefix(line, words[0]) || command != session.HandoverCommand && command != session.TakeoverCommand {
		return "", "", ""
	}
	return command, words[0], words[1]
}
