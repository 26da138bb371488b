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

// The same walk goes through both uses of the page. It leaves its pictures in .cache/screenshots.
func TestStoreViewer(t *testing.T) {
	pictures := filepath.Join(rig.Checkout(), ".cache", "screenshots")
	if err := os.MkdirAll(pictures, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, use := range []string{"browser", "app"} {
		t.Run(use, func(t *testing.T) {
			storeScript(t, rig.New(t), "viewer.cjs", []string{storeSDK, storeBrowser}, use, pictures, storeApps)
		})
	}
}
