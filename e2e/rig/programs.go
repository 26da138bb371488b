//go:build e2e && linux

package rig

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"takeover/internal/safefile"
)

const (
	clientPackage  = "@anthropic-ai/claude-code@2.1.358"
	clientVariable = "E2E_CLAUDE"
	binaryVariable = "E2E_BUILT_TAKEOVER"
)

var wantedPackages []string

// The other pinned clients.
var (
	earlierClient = filepath.Join(NPM("@anthropic-ai/claude-code@2.1.328"), ".bin", "claude")
	codexClient   = filepath.Join(NPM("@openai/codex@0.177.4"), ".bin", "codex")
	copilotClient = filepath.Join(NPM("@github/copilot@1.0.102"), ".bin", "copilot")
	geminiClient  = filepath.Join(NPM("@google/gemini-cli@0.72.0"), ".bin", "gemini")
)

// NPM asks for a pinned package ("name@1.2.3") and returns the node_modules
// folder that will hold it. Call it from a package-level variable: packages are
// installed before the tests lose the network.
func NPM(pinned string) string {
	wantedPackages = append(wantedPackages, pinned)
	return filepath.Join(packageDir(pinned), "node_modules")
}

// Binary returns the path of takeover, built once for the run.
func Binary() string { return os.Getenv(binaryVariable) }

// Client returns the path of Claude Code.
func Client() string { return os.Getenv(clientVariable) }

// Checkout returns the root of takeover's source tree.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// prepare does everything that needs the network, and leaves the programs' paths in the environment.
func prepare(scratch string) error {
	// go test runs packages side by side, and they share the cache.
	unlock, err := safefile.Lock(filepath.Join(Checkout(), ".cache"), time.Hour)
	if err != nil {
		return err
	}
	defer unlock()

	client := Client()
	if client == "" {
		client = filepath.Join(NPM(clientPackage), ".bin", "claude")
	}
	for _, pinned := range wantedPackages {
		if err := installPackage(pinned); err != nil {
			return err
		}
	}
	if _, err := os.Stat(client); err != nil || !filepath.IsAbs(client) {
		return fmt.Errorf("no client at %s; set %s to an absolute path, or unset it", client, clientVariable)
	}

	binary := filepath.Join(scratch, "bin", "takeover")
	build := exec.Command("go", "build", "-trimpath", "-o", binary, "./cmd/takeover")
	build.Dir = Checkout()
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building takeover: %w\n%s", err, output)
	}
	return errors.Join(buildFirstRelease(scratch), os.Setenv(clientVariable, client), os.Setenv(binaryVariable, binary))
}

func packageDir(pinned string) string {
	return filepath.Join(Checkout(), ".cache", "npm", url.PathEscape(filepath.Base(pinned)))
}

// installPackage works beside the final folder, so that a cut-off install never counts as done.
func installPackage(pinned string) error {
	dir := packageDir(pinned)
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	install := exec.Command("npm", "install", "--no-audit", "--no-fund", "--prefix", partial, pinned)
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("installing %s: %w\n%s", pinned, err, output)
	}
	return os.Rename(partial, dir)
}
