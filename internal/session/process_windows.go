package session

import "golang.org/x/sys/windows"

func inspect(pid int) (processInfo, bool) {
	const stillActive = 259
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return processInfo{}, false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var status uint32
	var created, exited, kernel, user windows.Filetime
	if windows.GetExitCodeProcess(handle, &status) != nil || status != stillActive ||
		windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) != nil {
		return processInfo{}, false
	}
	return processInfo{start: created.Nanoseconds()}, true
}

// Windows has no documented way to read another process's arguments.
func arguments(int) []string { return nil }
