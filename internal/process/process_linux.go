package process

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func systemSpace() space {
	machine, _ := os.ReadFile("/etc/machine-id")
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ := os.Readlink("/proc/self/ns/pid") // pid:[4026531836]
	return space{string(machine), strings.TrimSpace(string(boot)), strings.Trim(namespace, "pid:[]")}
}

type stat struct {
	entry
	start int64
	ended bool
}

// parseStat reads "pid (name) state ppid ...", laid out as in proc_pid_stat(5).
// The name may hold anything.
func parseStat(line string) (stat, error) {
	const stateField, parentField, startField = 0, 1, 19
	opening, closing := strings.IndexByte(line, '('), strings.LastIndexByte(line, ')')
	fields := strings.Fields(line[closing+1:])
	if opening < 0 || closing < opening || len(fields) <= startField {
		return stat{}, errors.New("a process's stat file is cut short")
	}
	parent, parentErr := strconv.Atoi(fields[parentField])
	start, startErr := strconv.ParseInt(fields[startField], 10, 64)
	ended := fields[stateField] == "Z" || fields[stateField] == "X"
	return stat{entry{line[opening+1 : closing], parent}, start, ended}, errors.Join(parentErr, startErr)
}

func readStat(pid int) (stat, error) {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return stat{}, err
	}
	return parseStat(string(data))
}

func startOf(pid int) (int64, error) {
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return 0, errors.New("/proc is missing, or shows another PID namespace")
	}
	s, err := readStat(pid)
	if s.ended || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		return 0, errGone
	}
	return s.start, err
}

func table() func(pid int) (entry, bool) {
	return func(pid int) (entry, bool) {
		s, err := readStat(pid)
		return s.entry, err == nil
	}
}

// Children returns the numbers of all processes, by their parent's.
func Children() (map[int][]int, error) {
	folders, err := os.ReadDir("/proc")
	children := map[int][]int{}
	for _, folder := range folders {
		if pid, err := strconv.Atoi(folder.Name()); err == nil {
			if s, err := readStat(pid); err == nil {
				children[s.parent] = append(children[s.parent], pid)
			}
		}
	}
	return children, err
}

// Arguments returns a process's command line, program first, or nil if it cannot be read.
func Arguments(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}
