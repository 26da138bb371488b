//go:build unix

package process

import (
	"os"
	"slices"
	"testing"
)

func TestChildIsListedWithItsArguments(t *testing.T) {
	pid, _, _ := startChild(t)
	children, err := Children()
	if args := Arguments(pid); err != nil || !slices.Contains(children[os.Getpid()], pid) || len(args) != 2 || args[1] != "be a child" {
		t.Errorf("children %v, %v; arguments %q", children[os.Getpid()], err, args)
	}
}
