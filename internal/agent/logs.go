package agent

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/session"
)

// Logs finds and reads an agent's logs.
type Logs interface {
	conversation.Format
	// List returns the logs changed after since that may be of conversations
	// launched at or under one of roots; with no roots, all. It opens none.
	List(roots []string, since time.Time) []Log
	// Locate finds the log of a conversation, wherever it was launched.
	Locate(id string) (path string, ok bool)
	// Tail reads back from the end of a log to the last reply, and no further.
	Tail(path string) (Tail, error)
	// LastReply returns, unredacted, all that the model said in the log's last turn.
	LastReply(path string) (string, error)
	// KeepDays is for how long the user has told the agent to keep its logs, or 0.
	KeepDays() int
}

// Log is the file of one conversation.
type Log struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Tail is the state of a conversation at the end of its log.
type Tail struct {
	Fill        int       // tokens in the context window
	Window      int       // its size, if the log says
	Model       string    // as it was asked for
	Answered    time.Time // when the model last replied; zero if it never did
	Interrupted bool      // the last turn ended by Esc or a refusal
	Failure     string    // the last turn ended in this failure: session.RateLimit, or the client's word
	Failed      time.Time // when
	Unattended  bool      // the log says that the run is headless, where no hook does
}

// Fail notes that the last turn failed, given the client's word for it and an RFC 3339 time.
func (t *Tail) Fail(ending conversation.Ending, code, timestamp string) {
	if t.Failure = cmp.Or(code, "unknown"); ending == conversation.Limited {
		t.Failure = session.RateLimit
	}
	t.Failed, _ = time.Parse(time.RFC3339, timestamp) // unknown is zero
}

// AppendLog appends the file at path, if there is one that changed after since.
func AppendLog(logs []Log, path string, since time.Time) []Log {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.ModTime().After(since) {
		return append(logs, Log{path, info.Size(), info.ModTime()})
	}
	return logs
}

// Newest returns the path of the log that changed last.
func Newest(logs []Log) (path string, ok bool) {
	if len(logs) == 0 {
		return "", false
	}
	return slices.MaxFunc(logs, func(a, b Log) int { return a.Modified.Compare(b.Modified) }).Path, true
}

// LastReply joins what the model said in the lines of a log after the last that begins a turn.
func LastReply(path string, read func(line string) (said string, beginsTurn bool)) (string, error) {
	var parts []string
	for line, err := range conversation.Backward(path) {
		if err != nil {
			return "", err
		}
		said, beginsTurn := read(line)
		if beginsTurn {
			break
		}
		if said != "" {
			parts = append(parts, said)
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "\n\n"), nil
}
