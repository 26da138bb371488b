//go:build !race

package redact

import (
	"strings"
	"testing"
)

// The race detector empties the pools in which regexp keeps its state.
func TestCleanTextAllocatesNothing(t *testing.T) {
	text := strings.Join(ordinaryTexts(), "\n\n")
	if allocations := testing.AllocsPerRun(5, func() { Text(text) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
