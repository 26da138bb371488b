package main

import (
	"io/fs"
	"os"
	"testing"
)

func TestCommittedPluginIsCurrent(t *testing.T) {
	const fix = "run go run ./tools/plugin and commit the result"
	checkout := os.DirFS("../..")
	script, err := fs.ReadFile(checkout, launchFile)
	if err != nil {
		t.Fatal(err)
	}
	want := generate(string(script))
	for path, content := range want {
		if got, err := fs.ReadFile(checkout, path); err != nil || string(got) != content {
			t.Errorf("%s is out of date; %s", path, fix)
		}
	}
	err = fs.WalkDir(checkout, pluginDir, func(path string, entry fs.DirEntry, err error) error {
		if _, generated := want[path]; err == nil && !entry.IsDir() && !generated {
			t.Errorf("%s is left over; delete it", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
