//go:build e2e && linux

// Package seam checks what each agent's folder assumes of the real client, with takeover's rules left out.
package seam

import (
	"os"
	"testing"

	"takeover/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }
