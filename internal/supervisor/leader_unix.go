//go:build unix

package supervisor

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"syscall"
)

// report is one line from the leader to the supervisor.
type report struct {
	PID     int    `json:"pid,omitempty"`
	Error   string `json:"error,omitempty"`
	Stopped bool   `json:"stopped,omitempty"`
	Exit    *exit  `json:"exit,omitempty"`
}

// The leader's two pipes: it writes reports to one, and ends when the other closes.
const (
	reportsFD = 3
	releaseFD = 4
)

// Lead runs argv as the foreground job of this process's terminal, as a shell
// would. The supervisor needs it between itself and Claude Code, because the
// system drops Ctrl-Z for a job whose parent is in another session. It is also
// the root of the tree that a forced restart stops.
func Lead(argv []string) error {
	var pipe syscall.Stat_t
	if syscall.Fstat(reportsFD, &pipe) != nil || pipe.Mode&syscall.S_IFMT != syscall.S_IFIFO {
		return errors.New("this command is for takeover run to call")
	}
	syscall.CloseOnExec(reportsFD)
	syscall.CloseOnExec(releaseFD)
	reports := json.NewEncoder(os.NewFile(reportsFD, "reports"))
	adoptOrphans()

	pid, err := syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Foreground: true},
	})
	if err != nil {
		return reports.Encode(report{Error: err.Error()})
	}
	_ = reports.Encode(report{PID: pid})
	go reap(pid, reports)
	_, err = io.Copy(io.Discard, os.NewFile(releaseFD, "release"))
	return err
}

func reap(client int, reports *json.Encoder) {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WUNTRACED, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid != client:
		case status.Exited():
			_ = reports.Encode(report{Exit: &exit{Code: status.ExitStatus()}})
		case status.Signaled():
			_ = reports.Encode(report{Exit: &exit{Signal: int(status.Signal())}})
		default:
			_ = reports.Encode(report{Stopped: true})
		}
	}
}
