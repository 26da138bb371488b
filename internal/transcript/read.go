package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	// ErrNotTranscript means that the file is something else.
	ErrNotTranscript = errors.New("not a Claude Code or Codex transcript")
	// ErrNoFacts means that the file holds a conversation in a format not yet known.
	ErrNoFacts = errors.New("the transcript is in a format that this version of takeover cannot read")
)

// Read returns the facts in a log and in the logs of its subagents.
func Read(path string) (*Facts, error) {
	log, err := openLog(path)
	if err != nil {
		return nil, err
	}
	defer log.close()
	c := &collector{}
	c.scanAll(log, path, time.Time{})
	return c.result(log, path)
}

// Update is Read for a log that grows. It resumes from the checkpoint of an
// earlier call, and starts over if that is nil, damaged or of another file.
//
// If the deadline, unless zero, leaves no time for everything, the facts are
// Partial: they cover the start and the end of the log. A later call with the
// next checkpoint reads the rest. A checkpoint holds only redacted text.
func Update(path string, checkpoint []byte, deadline time.Time) (facts *Facts, next []byte, err error) {
	log, err := openLog(path)
	if err != nil {
		return nil, nil, err
	}
	defer log.close()
	if !deadline.IsZero() {
		deadline = deadline.Add(-partialReserve)
	}
	c := restore(checkpoint, log)
	complete := c.scanAll(log, path, deadline)
	c.clean()
	if next, err = c.save(log); err != nil {
		return nil, nil, err
	}
	if !complete {
		c.Partial = !c.scanEnd(log) || c.agentsBehind(path)
		c.cleaned = false
	}
	if facts, err = c.result(log, path); err != nil {
		return nil, nil, err
	}
	return facts, next, nil
}

// scanAll reads what is new in the log and its subagents' logs, and reports
// whether there was time for all of it.
func (c *collector) scanAll(log *logFile, path string, deadline time.Time) bool {
	if !c.scan(log, &c.Offset, deadline) {
		return false
	}
	c.inAgent, c.now.Offset = true, max(0, c.Offset-1)
	defer func() { c.inAgent = false }()
	for _, agentPath := range c.agentLogs(path) {
		name := filepath.Base(agentPath)
		offset := c.AgentOffsets[name]
		agentLog, err := openLog(agentPath)
		if err != nil {
			continue // the main log still tells most of the story
		}
		complete := c.scan(agentLog, &offset, deadline)
		agentLog.close()
		if c.AgentOffsets == nil {
			c.AgentOffsets = map[string]int64{}
		}
		if c.AgentOffsets[name] = offset; !complete || passed(deadline) {
			return false
		}
	}
	return true
}

// scan reads from *offset on, and moves it. However late it is, a chunk gets
// read, so that repeated calls make progress.
func (c *collector) scan(log *logFile, offset *int64, deadline time.Time) bool {
	checked := *offset
	c.log = log
	for line, end := range log.lines(*offset) {
		if !c.inAgent {
			c.now.Offset = *offset
		}
		c.line = span{*offset, end}
		c.addLine(line)
		*offset = end
		if c.Known+c.Strange == 0 && c.Stray > maxStrayLines {
			break
		}
		if end-checked > chunkSize && end < log.size {
			if checked = end; passed(deadline) {
				return false
			}
		}
	}
	return true
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// scanEnd jumps to the end of the log and reads that. It reports whether
// nothing had to be skipped.
func (c *collector) scanEnd(log *logFile) bool {
	start := log.lineStart(log.size - partialTail)
	whole := start <= c.Offset
	if !whole {
		c.forgetPresent()
		c.Offset = start
	}
	c.scan(log, &c.Offset, time.Time{})
	return whole
}

// lineStart returns where the line around offset begins.
func (l *logFile) lineStart(offset int64) int64 {
	if offset <= 0 {
		return 0
	}
	before := logFile{data: l.data, size: offset}
	for line := range before.backward(maxLine) {
		return offset - int64(len(line))
	}
	return offset
}

func (c *collector) agentsBehind(path string) bool {
	for _, agentPath := range c.agentLogs(path) {
		if info, err := os.Stat(agentPath); err == nil && info.Size() > c.AgentOffsets[info.Name()] {
			return true
		}
	}
	return false
}

// agentLogs lists the logs of subagents: in the session's folder or, before
// Claude Code 2.1, beside its log.
func (c *collector) agentLogs(path string) []string {
	var paths []string
	folder := filepath.Join(strings.TrimSuffix(path, logSuffix), "subagents")
	_ = filepath.WalkDir(folder, func(found string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(entry.Name(), logSuffix) {
			paths = append(paths, found)
		}
		return nil // most sessions have no such folder
	})
	if len(paths) == 0 {
		for _, id := range c.AgentIDs {
			paths = append(paths, filepath.Join(filepath.Dir(path), "agent-"+id+logSuffix))
		}
	}
	return paths
}

// check tells a log with nothing in it from one that could not be read.
func (c *collector) check(log *logFile, path string) error {
	switch {
	case log.err != nil:
		return log.err
	case c.Strange > 0 && !c.HasPrompt() && len(c.Remarks) == 0:
		return fmt.Errorf("%s: %w; look for a newer release", path, ErrNoFacts)
	case c.Known == 0 && c.Stray > 0:
		return fmt.Errorf("%s is %w: expected one JSON record of a conversation on each line, ended by LF or CRLF", path, ErrNotTranscript)
	}
	return nil
}

// result ends the collector's life.
func (c *collector) result(log *logFile, path string) (*Facts, error) {
	if err := c.check(log, path); err != nil {
		return nil, err
	}
	c.clean()
	c.addUnsent()
	slices.SortStableFunc(c.Commits, func(a, b Commit) int { return a.Time.Compare(b.Time) }) // subagents' were read last
	if c.Path = path; !filepath.IsAbs(path) {
		c.Path, _ = filepath.Abs(path) // without a working folder, the path goes unsaid
	}
	c.Ended = c.Latest
	for line := range log.backward(chunkSize) {
		if c.record.parse(line, false) && c.record.timestamp != nil {
			if last := c.record.time(); last.After(c.Ended) {
				c.Ended = last
			}
			break
		}
	}
	return &c.Facts, nil
}
