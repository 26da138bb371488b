// Dist builds the release archives and their checksums, or with -stage one
// unpacked release for this machine. Run it from the root of the checkout.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	version := flag.String("version", "", "version to build in (default: from git)")
	out := flag.String("out", "dist", "folder for the archives")
	platforms := flag.String("platforms", allPlatforms, "systems to build for")
	stageDir := flag.String("stage", "", "write one unpacked release for this machine to this folder")
	flag.Parse()
	if *version == "" {
		*version = describe()
	}
	var err error
	if *stageDir != "" {
		err = stage(*stageDir, *version, platform{runtime.GOOS, runtime.GOARCH})
	} else {
		err = release(*out, *version, strings.Split(*platforms, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func describe() string {
	out, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	if err != nil {
		return "dev"
	}
	return strings.TrimSpace(string(out))
}

func release(out, version string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	// checksums.txt will not list the archives of an earlier run.
	stale, _ := filepath.Glob(filepath.Join(out, "takeover_*_*_*.*"))
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	var checksums strings.Builder
	for _, name := range platforms {
		system, arch, ok := strings.Cut(name, "/")
		if !ok {
			return fmt.Errorf("the platform %q is not of the form linux/amd64", name)
		}
		file, data, err := buildArchive(version, platform{system, arch})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(out, file), data, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(data), file)
		fmt.Printf("%s  %.1f MB\n", filepath.Join(out, file), float64(len(data))/1e6)
	}
	if err := copyFile("install.sh", out); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(checksums.String()), 0o644)
}

func buildArchive(version string, p platform) (name string, data []byte, err error) {
	dir, err := os.MkdirTemp("", "takeover-dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	name = fmt.Sprintf("takeover_%s_%s_%s", strings.ReplaceAll(version, "/", "-"), p.system, p.arch)
	if err := stage(filepath.Join(dir, name), version, p); err != nil {
		return "", nil, err
	}
	if err := addDocuments(filepath.Join(dir, name)); err != nil {
		return "", nil, err
	}
	entries, err := readEntries(os.DirFS(dir))
	if err != nil {
		return "", nil, err
	}
	if p.system == "windows" {
		data, err = zipped(entries)
		return name + ".zip", data, err
	}
	data, err = tarred(entries)
	return name + ".tar.gz", data, err
}
