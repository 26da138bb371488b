package agent

import "time"

// Logs finds and reads an agent's logs.
type Logs interface {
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
