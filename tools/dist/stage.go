package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"takeover/internal/cli"
)

type platform struct{ system, arch string }

// stage writes what install.sh installs: the program, and share/ with its man pages and completions.
func stage(dir, version string, p platform) error {
	program := filepath.Join(dir, "takeover")
	if p.system == "windows" {
		program += ".exe"
	}
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X takeover/internal/cli.version="+version, "-o", program, "./cmd/takeover")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.system, "GOARCH="+p.arch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	return writeShare(filepath.Join(dir, "share"), version)
}

func writeShare(share, version string) error {
	root := cli.Root()
	root.DisableAutoGenTag = true
	root.InitDefaultCompletionCmd()
	for name, write := range map[string]func(string) error{
		"bash-completion/completions/takeover":    func(path string) error { return root.GenBashCompletionFileV2(path, true) },
		"fish/vendor_completions.d/takeover.fish": func(path string) error { return root.GenFishCompletionFile(path, true) },
		"zsh/site-functions/_takeover":            root.GenZshCompletionFile,
		"man/man1/takeover.1":                     func(path string) error { return writeManPages(root, filepath.Dir(path), version) },
	} {
		path := filepath.Join(share, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := write(path); err != nil {
			return err
		}
	}
	return nil
}

func writeManPages(root *cobra.Command, dir, version string) error {
	date := releaseTime()
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Date: &date, Source: "takeover " + version, Manual: "takeover manual"}, dir)
}

// releaseTime is that of the last commit, so that building twice gives the same bytes.
var releaseTime = sync.OnceValue(func() time.Time {
	out, _ := exec.Command("git", "log", "-1", "--format=%ct").Output()
	if seconds, err := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now().UTC().Truncate(time.Second)
})

// addDocuments adds the installer, the manual and the plugin.
func addDocuments(dir string) error {
	for _, pattern := range []string{"install.sh", "README*.md", "CHANGELOG.md", "LICENSE*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if err := copyFile(path, dir); err != nil {
				return err
			}
		}
	}
	for _, folder := range []string{"docs", "plugin", ".claude-plugin"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func copyFile(path, dir string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, path), data, modeOf(path))
}
