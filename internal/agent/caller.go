package agent

import (
	"slices"
	"strings"

	"takeover/internal/process"
)

// Caller returns the process that ran this hook, directly or through shells, if its program has one of these names.
func Caller(names ...string) process.Process {
	var name string
	caller := process.Ancestor(func(ancestor string) bool {
		name = ancestor
		return !strings.HasSuffix(name, "sh") && name != "cmd" && name != "powershell"
	})
	if !slices.Contains(names, name) {
		return process.Process{}
	}
	return caller
}
