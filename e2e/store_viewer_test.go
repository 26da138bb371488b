//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"takeover/e2e/rig"
)

var (
	storeBrowser = rig.NPM("puppeteer-core@24.43.1")
	storeApps    = rig.NPM("@modelcontextprotocol/ext-apps@1.7.4")
)

// Each walk is in testdata/store/viewer, and leaves its pictures in .cache/screenshots.
func TestViewer(t *testing.T) {
	pictures := filepath.Join(rig.Checkout(), ".cache", "screenshots")
	if err := os.MkdirAll(pictures, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, walk := range []string{"arrival", "work", "reading", "keyboard", "phone", "deleting", "outage", "firefox", "app"} {
		t.Run(walk, func(t *testing.T) {
			storeScript(t, rig.New(t), "viewer.cjs", []string{storeSDK, storeBrowser}, walk, pictures, storeApps)
		})
	}
}
