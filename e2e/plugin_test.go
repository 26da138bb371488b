//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"takeover/e2e/rig"
)

func pluginInstall(w *rig.World) {
	w.Output(w.Command(rig.Client(), "plugin", "marketplace", "add", rig.Checkout()))
	w.Output(w.Command(rig.Client(), "plugin", "install", "takeover@takeover"))
}

// pluginProvideBinary puts takeover where install.sh does, which is not on PATH.
func pluginProvideBinary(t *testing.T, w *rig.World) {
	dir := filepath.Join(w.Home, ".local", "bin")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(rig.Binary(), filepath.Join(dir, "takeover")); err != nil {
		t.Fatal(err)
	}
}

func TestPluginValidates(t *testing.T) {
	w := rig.New(t)
	for _, dir := range []string{rig.Checkout(), filepath.Join(rig.Checkout(), "plugin")} {
		rig.Contains(t, "the verdict", w.Output(w.Command(rig.Client(), "plugin", "validate", "--strict", dir)), "Validation passed")
	}
}

func TestPluginAlone(t *testing.T) {
	w := rig.New(t)
	pluginProvideBinary(t, w)
	pluginInstall(w)
	installLoop(t, w, "/handover")
	installRunsOnce(t, w, "mcp__plugin_takeover_takeover__")
	report := w.Takeover("doctor")
	rig.Contains(t, "doctor's report", report, "from the plugin takeover@takeover", "✓ Delivery")
	rig.Lacks(t, "doctor's report", report, "Fix:")
}

func TestPluginWithSettings(t *testing.T) {
	w := rig.New(t)
	pluginProvideBinary(t, w)
	w.Takeover("install")
	pluginInstall(w)
	installLoop(t, w, "/handover")
	installRunsOnce(t, w, "mcp__takeover__")

	rig.Contains(t, "doctor's report", w.Takeover("doctor"), "/handover is in the plugin too")
	rig.Contains(t, "the output", w.Takeover("install"), "removed")
	rig.Lacks(t, "doctor's report", w.Takeover("doctor"), "Fix:")
	w.WriteFile("HANDOVER.md", "")
	installLoop(t, w, "/handover")
}

func TestPluginWithoutBinary(t *testing.T) {
	const advice = "needs the takeover program"
	if _, err := os.Stat("/usr/local/bin/takeover"); err == nil {
		t.Skip("takeover is installed for all users of this machine")
	}
	w := rig.New(t)
	pluginInstall(w)
	w.Headless("Nobody reads this session's messages.")

	term := w.Claude()
	term.WaitFor(advice)
	rig.Lacks(t, "the request", term.Ask("Hello.").Text, advice)
	term.Quit()

	term = w.Claude()
	term.Ask("Hello again.")
	if term.Shows(advice) || term.Shows("hook failed") {
		t.Error("the second session complained too")
	}
	term.Ask("/handover")
	term.WaitFor("No handover is saved")
	term.Quit()

	rig.Contains(t, "doctor's report", rig.Run(w.Command(rig.Binary(), "doctor")).Stdout, "✗ Delivery", "put takeover on PATH")
}
