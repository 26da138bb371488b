package audit

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRotatesThroughFiveGenerations(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "audit")
	log := Open(dir, func(err error) { t.Error(err) })
	log.file.MaxBytes = 1
	for range 10 {
		log.Record(Event{Category: Tool})
	}
	if older, _ := filepath.Glob(filepath.Join(dir, fileName+".[0-9]")); len(older) != 5 {
		t.Errorf("older files: %v", older)
	}
}

func TestAFailureIsToldOnce(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	warnings := 0
	log := Open(notAFolder, func(error) { warnings++ })
	log.Record(Event{})
	log.Record(Event{})
	if warnings != 1 {
		t.Errorf("%d warnings", warnings)
	}
}

func TestOffIsFree(t *testing.T) {
	var off *Log
	if n := testing.AllocsPerRun(10, func() { off.Record(Event{Category: Tool}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
