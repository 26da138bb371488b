//go:build e2e && linux

package rig

import (
	"strings"
	"testing"

	"takeover/internal/text"
)

// Contains fails the test for each wanted string that got lacks. what names got in the message.
func Contains(t testing.TB, what, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q; it begins:\n%s", what, want, text.Clip(got, 600))
		}
	}
}

// Lacks fails the test for each unwanted string that got holds.
func Lacks(t testing.TB, what, got string, unwanted ...string) {
	t.Helper()
	for _, avoid := range unwanted {
		if at := strings.Index(got, avoid); at >= 0 {
			t.Errorf("%s should not hold %q, but has:\n%s", what, avoid, text.Clip(got[at:], 300))
		}
	}
}
