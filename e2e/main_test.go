//go:build e2e && linux

// Package e2e tests the built program from outside: in the real Claude Code
// client against a scripted API, and under faults. Run it with `make e2e`.
package e2e

import (
	"os"
	"testing"

	"takeover/e2e/rig"
)

func TestMain(m *testing.M) {
	os.Exit(rig.Main(m))
}
