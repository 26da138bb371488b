package transcript

import "time"

// Limits on reading.
const (
	chunkSize      = 128 << 10
	tailChunkSize  = 8 << 10
	maxLine        = 40 << 20 // a longer record is skipped
	maxUTF16File   = 64 << 20 // such a file is decoded in memory
	maxMembers     = 256      // of a Codex payload
	maxBlocks      = 4096     // of a message
	maxStrayLines  = 1000     // so many without one record, and the file is no transcript
	maxTailSearch  = 48 << 20 // how far back ReadTail looks for a reply
	partialTail    = 4 << 20  // what is read of the end when time runs out
	partialReserve = 150 * time.Millisecond
)

// Limits on how many facts are kept. The oldest go first.
const (
	maxPrompts    = 400 // but the first stay, and those that say least go first
	firstPrompts  = 3
	recentPrompts = 12 // these keep their replies and more of their text
	maxRemarks    = 12
	maxTasks      = 300
	maxEdited     = 5000
	maxViewed     = 60
	maxCommands   = 60 // but failing ones go last
	maxCommits    = 100
	maxLinks      = 20
	maxActions    = 8
	maxRefusals   = 10
	maxJobs       = 12
	maxCalls      = 100 // awaiting a result
	maxEarly      = 16  // results awaiting a call
	maxQueued     = 20
	maxForks      = 500 // how many prompts back a rewind is seen
	maxSteps      = 12  // of one command line
	maxStepWords  = 16
)

// Limits on the length of kept text, in bytes.
const (
	longText    = 6000  // first and recent prompts, the last reply
	shortText   = 1200  // other prompts and replies, commands, reports
	lineText    = 400   // names, paths, titles
	articleText = 30000 // a plan, a summary, an inherited handover

	// Text awaits redaction at no more than heldText. Longer text is redacted
	// at both ends at once, and loses cutMargin beside each cut, where part of a
	// secret could hide. The margin exceeds the largest private key in use.
	heldText  = 64 << 10
	cutMargin = 12 << 10
)
