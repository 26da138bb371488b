package main

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestManualGeneratorStaysOutOfTheProgram(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "takeover/cmd/takeover").Output()
	if err != nil || !strings.Contains(string(out), "spf13/cobra") {
		t.Fatalf("%v\n%s", err, out)
	}
	if strings.Contains(string(out), "cobra/doc") {
		t.Error("cobra/doc is linked in, and every hook would pay for its start-up")
	}
}

func TestZipHoldsTheManualAndCompletions(t *testing.T) {
	dir := t.TempDir()
	if err := writeShare(dir, "v0-test"); err != nil {
		t.Fatal(err)
	}
	entries, err := readEntries(os.DirFS(dir))
	if err != nil {
		t.Fatal(err)
	}
	data, err := zipped(entries)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := readEntries(archive)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, e := range unpacked {
		files[e.name] = string(e.data)
	}
	for name, want := range map[string]string{
		"man/man1/takeover.1":                     "takeover v0-test",
		"man/man1/takeover-doctor.1":              "--json",
		"bash-completion/completions/takeover":    "__start_takeover",
		"fish/vendor_completions.d/takeover.fish": "complete -c takeover",
		"zsh/site-functions/_takeover":            "#compdef takeover",
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}
