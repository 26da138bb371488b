package claude

import (
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/process"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

const maxReportBytes = 1 << 20

// Report is what the client in a terminal says of its conversation, in sessions/PID.json.
//
// The left arrow and /background move the conversation to a job: a process under a
// daemon that all terminals share. The terminal then shows that job, another, or a list.
type Report struct {
	Phase  session.Phase // "" if it does not say
	Job    string        // the job that has the conversation, if one has
	Worker int           // that job's process, while it runs
	Hidden bool          // no terminal shows that job
}

// ReportOf follows the conversation of the client with this process ID.
func ReportOf(pid int) Report {
	own := readReport(pid)
	job := own.Get("parkedJobId").Str
	if job == "" {
		return Report{Phase: reportedPhase(own)}
	}
	if worker, report := findReport("jobId", job); worker != 0 {
		return Report{Phase: reportedPhase(report), Job: job, Worker: worker, Hidden: report.Get("unwatched").Bool()}
	}
	return Report{Job: job, Hidden: true}
}

// isParkedJob reports whether a process is a job to which a terminal has moved its own conversation.
func isParkedJob(pid int) bool {
	job := readReport(pid).Get("jobId").Str
	terminal, _ := findReport("parkedJobId", job)
	return job != "" && terminal != 0
}

// findReport returns the running client whose report has that value, or 0.
func findReport(key, value string) (pid int, report gjson.Result) {
	dir, _ := Dir("sessions")
	files, _ := os.ReadDir(dir) // older clients make none
	for _, file := range files {
		pid, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json"))
		// A process that was killed leaves its file behind.
		if report := readReport(pid); err == nil && report.Get(key).Str == value && process.Of(pid).Liveness() == process.Alive {
			return pid, report
		}
	}
	return 0, gjson.Result{}
}

func readReport(pid int) gjson.Result {
	path, err := Dir("sessions", strconv.Itoa(pid)+".json")
	if err != nil {
		return gjson.Result{}
	}
	report, _ := safefile.ReadLimited(path, maxReportBytes) // older clients write none
	return gjson.ParseBytes(report)
}

func reportedPhase(report gjson.Result) session.Phase {
	switch report.Get("status").Str {
	case "idle", "shell": // the second has a command running in the background
		return session.Idle
	case "busy":
		return session.Working
	case "waiting":
		return session.Waiting
	}
	return ""
}

// StopArgs are the client's arguments that end a job, so that its conversation can be resumed.
func StopArgs(job string) []string { return []string{"stop", job} }

// IsDaemon reports whether a process is the one that runs the jobs of every terminal.
func IsDaemon(pid int) bool {
	return strings.Contains(strings.Join(process.Arguments(pid), "\x00"), "\x00daemon\x00run\x00--origin\x00")
}
