package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"takeover/internal/safefile"
)

// Name is the name of the binary, the MCP server and the plugin.
const Name = "takeover"

func isTakeover(program string) bool {
	base := program[strings.LastIndexAny(program, `/\`)+1:]
	return base == Name || strings.EqualFold(base, Name+".exe")
}

// Program returns the path under which hooks should run this binary. It prefers
// the name that the user called, since a package manager's link outlives the
// versioned file behind it. Slashes go forward because Git Bash drops backslashes.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if called, err := exec.LookPath(os.Args[0]); err == nil && isTakeover(called) && safefile.SameFile(called, self) {
		if self, err = filepath.Abs(called); err != nil {
			return "", err
		}
	}
	return filepath.ToSlash(self), nil
}

func checkProgram(program string) error {
	if strings.Contains(program, "/go-build") {
		return errors.New("go run deletes its binary, so hooks cannot use it; run ./install.sh or go install ./cmd/takeover")
	}
	if !isTakeover(program) {
		return fmt.Errorf("%s must be called %s, as the model is told to run it by that name; rename it", program, Name)
	}
	return nil
}

// CanRun reports whether a program named in settings is there.
func CanRun(program string) bool {
	_, err := locate(program)
	return err == nil
}

// locate finds the file behind a program named in settings.
func locate(program string) (string, error) {
	if found, err := exec.LookPath(program); err == nil {
		return found, nil
	}
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = "$HOME/" + rest
	}
	return exec.LookPath(os.ExpandEnv(program))
}
