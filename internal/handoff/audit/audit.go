// Package audit keeps an optional JSONL record of what was done to the handoff
// store. An event has no field that could hold a handoff's text.
package audit

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"takeover/internal/rotate"
)

const (
	fileName         = "audit.jsonl"
	maxFileBytes     = 10 << 20
	generations      = 5
	snapshotInterval = time.Minute
)

// Category groups events.
type Category string

// The categories are those of conversation-handoff-mcp.
const (
	Lifecycle   Category = "lifecycle"
	Tool        Category = "tool"
	Storage     Category = "storage"
	Connection  Category = "connection"
	HTTP        Category = "http"
	Performance Category = "performance"
	Validation  Category = "validation"
)

// Event is one line of the log. Record fills in the first two fields.
type Event struct {
	Timestamp string   `json:"timestamp"`
	SessionID string   `json:"sessionId"`
	Category  Category `json:"category"`
	Event     string   `json:"event"`
	Success   bool     `json:"success"`

	Mode           string  `json:"mode,omitempty"`
	Version        string  `json:"version,omitempty"`
	Port           int     `json:"port,omitempty"`
	UptimeSeconds  int     `json:"uptimeSeconds,omitempty"`
	ToolName       string  `json:"toolName,omitempty"`
	Key            string  `json:"key,omitempty"`
	DeletedKey     string  `json:"deletedKey,omitempty"`
	DataSize       int     `json:"dataSize,omitempty"`
	Method         string  `json:"method,omitempty"`
	Path           string  `json:"path,omitempty"`
	StatusCode     int     `json:"statusCode,omitempty"`
	RequestSize    int     `json:"requestSize,omitempty"`
	RetryCount     int     `json:"retryCount,omitempty"`
	Field          string  `json:"field,omitempty"`
	DurationMs     float64 `json:"durationMs,omitempty"`
	MemoryUsageMB  int     `json:"memoryUsageMB,omitempty"`
	ActiveHandoffs int     `json:"activeHandoffs,omitempty"`
}

// Log is shared by every process. A nil Log is off, and costs nothing.
type Log struct {
	file     rotate.Log
	session  string
	warn     func(error)
	warnOnce sync.Once
}

// Open returns the log in dir. A failure to write never fails the work being
// logged; the first one goes to warn.
func Open(dir string, warn func(error)) *Log {
	var id [4]byte
	_, _ = rand.Read(id[:])
	file := rotate.Log{Path: filepath.Join(dir, fileName), MaxBytes: maxFileBytes, Generations: generations}
	return &Log{file: file, session: hex.EncodeToString(id[:]), warn: warn}
}

// Since is the time since start as a DurationMs.
func Since(start time.Time) float64 { return float64(time.Since(start).Microseconds()) / 1000 }

// Record appends event.
func (l *Log) Record(event Event) {
	if l == nil {
		return
	}
	event.Timestamp = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	event.SessionID = l.session
	line, _ := json.Marshal(event) // an Event always encodes
	if err := l.file.Append(line); err != nil {
		l.warnOnce.Do(func() { l.warn(fmt.Errorf("cannot write the audit log: %w", err)) })
	}
}

// Watch records the start of a server, a snapshot every minute, and, when stop
// is called, its end. Of server it uses Mode, Version and Port.
func (l *Log) Watch(server Event, countHandoffs func() int) (stop func()) {
	if l == nil {
		return func() {}
	}
	started, done := time.Now(), make(chan struct{})
	record := func(event Event, category Category, name string) {
		event.Category, event.Event, event.Success = category, name, true
		event.UptimeSeconds = int(time.Since(started).Seconds())
		l.Record(event)
	}
	record(server, Lifecycle, "startup")
	go func() {
		for tick := time.Tick(snapshotInterval); ; {
			select {
			case <-done:
				return
			case <-tick:
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				record(Event{MemoryUsageMB: int(memory.HeapInuse >> 20), ActiveHandoffs: countHandoffs()}, Performance, "snapshot")
			}
		}
	}()
	return func() {
		close(done)
		record(server, Lifecycle, "shutdown")
	}
}
