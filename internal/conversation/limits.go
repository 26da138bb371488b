package conversation

import "time"

// Limits on reading.
const (
	chunkSize      = 64 << 10
	firstChunkSize = 8 << 10 // many reads want only a line or two
	maxLine        = 8 << 20 // a longer one loses its middle
	maxStrayLines  = 1000    // so many without one record, and the file is no transcript
	maxBackward    = 48 << 20
	maxPeek        = 16 << 20
	checkedBytes   = 256     // at each end of what was read, to notice a log that was replaced
	partialTail    = 4 << 20 // what is read of the end when time runs out
	partialReserve = 150 * time.Millisecond
	lockWait       = 10 * time.Second
)

// Limits on what is followed from one line to the next. The oldest go first.
const (
	maxCalls     = 100 // awaiting a result
	maxQueued    = 20
	maxTurns     = 500 // how many prompts back a rewind is seen
	maxRefusals  = 20
	maxCommits   = 100 // remembered, so that none is told twice
	maxTasks     = 300
	maxEffects   = 1000 // files in one patch
	maxSteps     = 48   // of one command line
	maxStepWords = 64
)

// Limits on the length of kept text, in bytes. Longer text keeps both its ends.
const (
	longText  = 64 << 10 // prompts, replies, plans, summaries, reports
	shortText = 2000     // commands, questions, paths
	lineText  = 400      // names, titles, tasks
	// So much is redacted beyond each cut, where part of a secret could hide.
	// It exceeds the largest private key in use.
	cutMargin = 12 << 10
	// So much of each end of a command's output is searched for telling lines.
	judgedOutput = 32 << 10
)

// Limits on a Record in memory, in bytes.
const (
	recentEvents  = 2 << 20 // the end, which is kept whole
	lastingEvents = 4 << 20 // the prompts, edits and the like before that
	eventSize     = 300     // apart from its text
)
