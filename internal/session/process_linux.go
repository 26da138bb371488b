package session

import (
	"os"
	"strconv"
	"strings"
)

// inspect reads "pid (name) state ppid ...", laid out as in proc_pid_stat(5).
func inspect(pid int) (processInfo, bool) {
	const stateField, parentField, startField = 0, 1, 19
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(data)
	opening, closing := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	if err != nil || opening < 0 || closing < opening {
		return processInfo{}, false
	}
	fields := strings.Fields(stat[closing+1:])
	if len(fields) <= startField || fields[stateField] == "Z" || fields[stateField] == "X" {
		return processInfo{}, false
	}
	parent, _ := strconv.Atoi(fields[parentField])
	start, _ := strconv.ParseInt(fields[startField], 10, 64)
	return processInfo{name: stat[opening+1 : closing], parent: parent, start: start}, true
}

func arguments(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return strings.Split(string(data), "\x00")
}
