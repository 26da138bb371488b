package install

import (
	"bytes"
	"fmt"
	"path/filepath"

	"takeover/internal/install/jsonedit"
)

// part is what takeover keeps in a JSON file. original is that file before the first install.
type part interface {
	present(root jsonedit.Node) bool
	add(root, original jsonedit.Node) error
	remove(root, original jsonedit.Node)
}

// step brings one file to what it should be. In both directions nil means no file.
type step struct {
	target
	what string
	part part   // nil for a file that is wholly ours
	text []byte // the content of such a file
	undo bool
}

// rewrite returns the new content of the step's file.
func (s step) rewrite(before, original []byte) ([]byte, error) {
	if s.part == nil {
		return s.text, nil
	}
	doc, err := parseFile(s.Path, before)
	if err != nil {
		return nil, err
	}
	unchanged, err := doc.Bytes()
	if err != nil {
		return nil, err
	}
	var originalRoot jsonedit.Node
	if originalDoc, err := jsonedit.Parse(original); err == nil {
		originalRoot = originalDoc.Root()
	}
	if s.undo {
		s.part.remove(doc.Root(), originalRoot)
	} else if err := s.part.add(doc.Root(), originalRoot); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	after, err := doc.Bytes()
	switch {
	case bytes.Equal(after, unchanged):
		return before, err
	case doc.Root().IsEmpty() && originalRoot.IsEmpty() && (original != nil || !isSymlink(s.Path)):
		return original, err // {}, a blank file or none
	}
	return after, err
}

// run changes the file unless dryRun is set. It reads the file itself, so that
// what another program wrote since the plan was checked is kept.
func (s step) run(kept *backups, dryRun bool) (Action, error) {
	before, err := readFile(s.Path)
	if err != nil {
		return "", err
	}
	after, err := s.rewrite(before, kept.original(s.target))
	if err != nil {
		return "", err
	}
	action := s.action(before, after)
	if dryRun || action == Unchanged {
		return action, nil
	}
	// An upgrade keeps the first backup: that is the one without us in it.
	if s.part != nil && !s.undo && (kept.find(s.target) < 0 || !s.part.present(peek(s.Path))) {
		if err := kept.keep(s.target, before); err != nil {
			return "", err
		}
	}
	if err := writeFile(s.Path, after); err != nil || !s.undo {
		return action, err
	}
	return action, kept.drop(s.target)
}

func (s step) action(before, after []byte) Action {
	switch {
	case bytes.Equal(before, after):
		return Unchanged
	case s.undo:
		return Removed
	case before == nil || s.part != nil && !s.part.present(peek(s.Path)):
		return Added
	}
	return Updated
}

func (s step) apply(kept *backups) error {
	if filepath.Base(s.Path) == ".claude.json" {
		unlock, err := lockLikeClaude(s.Path)
		if err != nil {
			return err
		}
		defer unlock()
	}
	_, err := s.run(kept, false)
	return err
}
