//go:build e2e && linux

package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// firstRelease is the commit whose stored formats are version 1.
const firstRelease = "36ced4e"

func releasePath() string {
	return filepath.Join(Checkout(), ".cache", "release-"+firstRelease, "takeover")
}

// FirstRelease returns the path of that release's own binary. Without its commit, the test is skipped.
func FirstRelease(t testing.TB) string {
	if _, err := os.Stat(releasePath()); err != nil {
		t.Skip("this checkout does not have commit " + firstRelease)
	}
	return releasePath()
}

func buildFirstRelease(scratch string) error {
	if _, err := os.Stat(releasePath()); err == nil || exec.Command("git", "-C", Checkout(), "cat-file", "-e", firstRelease).Run() != nil {
		return nil
	}
	const script = `mkdir "$2" && git archive "$1" | tar -x -C "$2" && cd "$2" && CGO_ENABLED=0 go build -trimpath -o "$3" ./cmd/takeover`
	build := exec.Command("sh", "-c", script, "sh", firstRelease, filepath.Join(scratch, "release"), releasePath())
	build.Dir = Checkout()
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", firstRelease, err, output)
	}
	return nil
}
