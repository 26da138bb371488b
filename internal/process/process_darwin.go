package process

import (
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

func systemSpace() space {
	boot, _ := unix.Sysctl("kern.bootsessionuuid")
	return space{boot: boot}
}

func startOf(pid int) (int64, error) {
	const zombie = 5 // SZOMB in sys/proc.h
	proc, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	switch {
	case errors.Is(err, unix.EIO), errors.Is(err, unix.ESRCH): // x/sys reports an empty answer as EIO
		return 0, errGone
	case err != nil:
		return 0, err
	case proc.Proc.P_stat == zombie:
		return 0, errGone
	}
	return proc.Proc.P_starttime.Nano(), nil
}

func table() func(pid int) (entry, bool) {
	return func(pid int) (entry, bool) {
		proc, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
		if err != nil {
			return entry{}, false
		}
		return entry{unix.ByteSliceToString(proc.Proc.P_comm[:]), int(proc.Eproc.Ppid)}, true
	}
}

// Children returns the numbers of all processes, by their parent's.
func Children() (map[int][]int, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	children := map[int][]int{}
	for i := range all {
		parent := int(all[i].Eproc.Ppid)
		children[parent] = append(children[parent], int(all[i].Proc.P_pid))
	}
	return children, err
}

// Arguments returns a process's command line, program first, or nil if it cannot be read.
func Arguments(pid int) []string {
	// The answer is a count, the program's path, padding, the arguments and the environment.
	const countSize = 4
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	if len(data) < countSize {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(data)))]
}
