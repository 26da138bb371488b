package session

import (
	"strconv"

	"github.com/tidwall/gjson"

	"takeover/internal/config"
	"takeover/internal/safefile"
)

const maxReportBytes = 1 << 20

// Reported returns the state that a running client gives for itself in its own
// list of sessions, or "" if it keeps none. It covers what no hook reports: an
// Esc, or a dialog being answered.
func Reported(pid int) State {
	path, err := config.ClaudeDir("sessions", strconv.Itoa(pid)+".json")
	if err != nil {
		return ""
	}
	report, _ := safefile.ReadLimited(path, maxReportBytes)
	switch gjson.GetBytes(report, "status").Str {
	case "idle":
		return Idle
	case "busy":
		return Working
	case "waiting":
		return Waiting
	}
	return ""
}
