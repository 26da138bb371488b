//go:build windows

// Git stands in for git.exe under Wine, by running the host's git.
//
// Wine can start a Unix program, but can neither wait for it nor give it a pipe.
// So a shell script runs git, and its streams and status pass through files.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const timeLimit = time.Minute

var (
	driveC      = os.Getenv("WINEPREFIX") + "/drive_c"
	windowsPath = regexp.MustCompile(`(?i)\b[cz]:[\\/].*`)
)

func main() {
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "git under Wine:", err)
		status = 128
	}
	os.Exit(status)
}

func run(args []string) (status int, err error) {
	dir, err := os.MkdirTemp(`C:\`, "git")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	input, _ := io.ReadAll(os.Stdin) // there may be none
	for name, content := range map[string]string{"stdin": string(input), "script": script(dir, args)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return 0, err
		}
	}
	command, err := syscall.UTF16PtrFromString(`Z:\bin\sh ` + hostPath(dir) + "/script")
	if err != nil {
		return 0, err
	}
	if err := syscall.CreateProcess(nil, command, nil, nil, false, 0, nil, nil, &syscall.StartupInfo{}, &syscall.ProcessInformation{}); err != nil {
		return 0, err
	}
	for deadline := time.Now().Add(timeLimit); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		written, _ := os.ReadFile(filepath.Join(dir, "status"))
		if number, whole := strings.CutSuffix(string(written), "\n"); whole {
			relay(os.Stdout, filepath.Join(dir, "stdout"))
			relay(os.Stderr, filepath.Join(dir, "stderr"))
			return strconv.Atoi(number)
		}
	}
	return 0, fmt.Errorf("no answer within %v", timeLimit)
}

func script(dir string, args []string) string {
	cwd, _ := os.Getwd()
	words := []string{"env", "-C", cwd}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GIT_") || strings.HasPrefix(variable, "HOME=") {
			words = append(words, variable)
		}
	}
	var command strings.Builder
	for _, word := range append(append(words, "git"), args...) {
		command.WriteString("'" + strings.ReplaceAll(hostPath(word), "'", `'\''`) + "' ")
	}
	return fmt.Sprintf("cd '%s'\n%s<stdin >stdout 2>stderr\necho $? >status\n", hostPath(dir), &command)
}

// hostPath respells the Windows path that word is, or ends in.
func hostPath(word string) string {
	if _, value, _ := strings.Cut(word, "="); value == os.DevNull {
		return strings.TrimSuffix(word, value) + "/dev/null"
	}
	return windowsPath.ReplaceAllStringFunc(word, func(path string) string {
		rest := filepath.ToSlash(path[len("C:"):])
		if strings.EqualFold(path[:1], "c") {
			return driveC + rest
		}
		return rest
	})
}

// relay prints paths as Git for Windows does.
func relay(to io.Writer, file string) {
	output, _ := os.ReadFile(file)
	_, _ = io.WriteString(to, strings.ReplaceAll(string(output), driveC, "C:"))
}
