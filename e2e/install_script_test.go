//go:build e2e && linux

package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	_ "github.com/spf13/cobra/doc" // so that it is downloaded for tools/dist before the tests lose the network

	"takeover/e2e/rig"
)

// installLoop writes a handover, clears, and checks that the next conversation gets it exactly once.
func installLoop(t *testing.T, w *rig.World, command string) {
	t.Helper()
	const fact = "The importer still drops the last row."
	term := w.Claude()
	w.Model.Queue(rig.Reply{Text: "# Session Handover - Importer\n\n## Unresolved Issues\n\n" + fact + "\n"})
	rig.Contains(t, "the request", term.Ask(command).Text, "Write a handover for the next conversation")
	if saved := strings.Count(w.ReadFile("HANDOVER.md"), fact); saved != 1 {
		t.Fatalf("the handover was saved %d times", saved)
	}
	term.Clear()
	if delivered := strings.Count(term.Ask("Carry on.").Text, fact); delivered != 1 {
		t.Errorf("the handover was delivered %d times", delivered)
	}
	rig.Contains(t, "HANDOVER.md", w.ReadFile("HANDOVER.md"), "read: true")
	term.Quit()
}

// installRelease builds the archive for this machine, and returns its path.
func installRelease(t *testing.T, version string) string {
	out, platform := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	dist := exec.Command("go", "run", "-trimpath", "./tools/dist", "-version", version, "-out", out, "-platforms", platform)
	dist.Dir, dist.Env = rig.Checkout(), append(os.Environ(), "CGO_ENABLED=0")
	installBuild(t, dist)
	return filepath.Join(out, fmt.Sprintf("takeover_%s_%s.tar.gz", version, strings.ReplaceAll(platform, "/", "_")))
}

// installBuild has no time limit of its own, since a build with an empty cache takes minutes.
func installBuild(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func installScript(w *rig.World, args ...string) *exec.Cmd {
	return w.Command("/bin/sh", append([]string{filepath.Join(rig.Checkout(), "install.sh")}, args...)...)
}

func TestInstallFromArchive(t *testing.T) {
	w := rig.New(t)
	prefix := filepath.Join(w.Home, "my tools")
	program, settings := filepath.Join(prefix, "bin", "takeover"), filepath.Join(w.ClaudeDir, "settings.json")
	const before = "{\n\t\"verbose\": false\n}\n"
	w.WriteFile(settings, before)
	w.WriteFile(filepath.Join(w.BinDir, "go"), "#!/bin/sh\necho 'an archive needs no Go' >&2; exit 1\n")
	if err := os.Chmod(filepath.Join(w.BinDir, "go"), 0o755); err != nil {
		t.Fatal(err)
	}

	first := installRelease(t, "v1-test")
	rig.Contains(t, "the output", w.Output(installScript(w, "--prefix", prefix, first)), "Verified", "takeover v1-test", "Ready", "export PATH")
	rig.Contains(t, "the man page", w.ReadFile(filepath.Join(prefix, "share/man/man1/takeover-install.1")), "dry-run")
	rig.Contains(t, "the completions", w.ReadFile(filepath.Join(prefix, "share/zsh/site-functions/_takeover")), "#compdef takeover")
	installLoop(t, w, "/handover")
	rig.Contains(t, "the list of servers", w.Output(w.Command(rig.Client(), "mcp", "list")), "takeover: "+program, "Connected")
	rig.Lacks(t, "doctor's report", w.Output(w.Command(program, "doctor")), "Fix:")

	// An upgrade finds the prefix through PATH, and replaces a program that is running.
	w.Setenv("PATH", filepath.Dir(program)+":"+w.Getenv("PATH"))
	term := w.Claude()
	second := installRelease(t, "v2-test")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(second))))
	defer server.Close()
	rig.Contains(t, "the output", w.Output(installScript(w, server.URL+"/"+filepath.Base(second))), "Already up to date")
	term.Quit()

	w.WriteFile(first, w.ReadFile(first)+"damage")
	rig.Contains(t, "the error", rig.Run(installScript(w, first)).Stderr, "does not match its checksum")
	if err := os.Remove(filepath.Join(filepath.Dir(first), "checksums.txt")); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, "the error", rig.Run(installScript(w, first)).Stderr, "no checksums.txt")
	rig.Contains(t, "the version", w.Output(w.Command(program, "--version")), "v2-test")

	w.Output(installScript(w, "--uninstall"))
	if after := w.ReadFile(settings); after != before {
		t.Errorf("settings after uninstalling = %q, want %q", after, before)
	}
	rig.Lacks(t, "the list of servers", w.Output(w.Command(rig.Client(), "mcp", "list")), "takeover")
	rig.Contains(t, "HANDOVER.md", w.ReadFile("HANDOVER.md"), "Importer")
	_ = filepath.WalkDir(prefix, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			t.Errorf("%s was left behind (%v)", path, err)
		}
		return nil
	})
}

func TestInstallFromGitURL(t *testing.T) {
	w := rig.New(t)
	// A repository of the files as they are now, committed or not.
	remote := filepath.Join(w.Home, "takeover.git")
	w.Git("init", "--quiet", "--bare", remote)
	snapshot := []string{"--git-dir", remote, "--work-tree", rig.Checkout(), "-C", rig.Checkout()}
	w.Git(append(snapshot, "add", "--all")...)
	w.Git(append(snapshot, "commit", "--quiet", "--message", "Snapshot")...)

	script := installScript(w, "file://"+remote)
	goEnv := strings.Split(installBuild(t, exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE")), "\n")
	script.Env = append(script.Env, "PATH="+w.Getenv("PATH")+":"+goEnv[0]+"/bin", "GOCACHE="+goEnv[1], "GOMODCACHE="+goEnv[2], "GOPROXY=off")
	rig.Contains(t, "the output", installBuild(t, script), filepath.Join(w.Home, ".local/bin/takeover"), "Ready")
	installLoop(t, w, "/handover")
}
