package process

import (
	"errors"
	"reflect"
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// systemSpace names no boot: start times are dates here, so none recurs after a restart.
func systemSpace() space {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SOFTWARE\Microsoft\Cryptography`, registry.QUERY_VALUE|registry.WOW64_64KEY)
	if err != nil {
		return space{}
	}
	defer func() { _ = key.Close() }()
	machine, _, _ := key.GetStringValue("MachineGuid")
	return space{machine: machine}
}

func startOf(pid int) (int64, error) {
	const stillActive = 259
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return 0, errGone
	}
	if err != nil {
		return 0, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var status uint32
	if err := windows.GetExitCodeProcess(handle, &status); err != nil {
		return 0, err
	}
	if status != stillActive {
		return 0, errGone
	}
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &exited, &kernel, &user); err != nil {
		return 0, err
	}
	return created.Nanoseconds(), nil
}

func table() func(pid int) (entry, bool) {
	rows := map[int]entry{}
	if snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0); err == nil {
		defer func() { _ = windows.CloseHandle(snapshot) }()
		row := windows.ProcessEntry32{Size: uint32(reflect.TypeFor[windows.ProcessEntry32]().Size())}
		for err = windows.Process32First(snapshot, &row); err == nil; err = windows.Process32Next(snapshot, &row) {
			name := strings.TrimSuffix(strings.ToLower(windows.UTF16ToString(row.ExeFile[:])), ".exe")
			rows[int(row.ProcessID)] = entry{name, int(row.ParentProcessID)}
		}
	}
	return func(pid int) (entry, bool) {
		row, ok := rows[pid]
		return row, ok
	}
}

// Arguments returns nil: Windows has no documented way to read another process's.
func Arguments(int) []string { return nil }
