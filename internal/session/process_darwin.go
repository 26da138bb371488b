package session

import (
	"strings"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (processInfo, bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	proc, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || proc.Proc.P_stat == zombie {
		return processInfo{}, false
	}
	return processInfo{
		name:   unix.ByteSliceToString(proc.Proc.P_comm[:]),
		parent: int(proc.Eproc.Ppid),
		start:  proc.Proc.P_starttime.Nano(),
	}, true
}

// arguments also returns the environment that follows them, where no flag can be.
func arguments(pid int) []string {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return strings.Split(string(data), "\x00")
}
