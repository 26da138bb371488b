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
	edit edit // set by prepare
}

// edit is the outcome of a step, worked out but not yet written.
type edit struct {
	before, after []byte
	present       bool // whether before has takeover in it
}

// rewrite works out the new content of the step's file.
func (s step) rewrite(before, original []byte) (edit, error) {
	if s.part == nil {
		return edit{before, s.text, before != nil}, nil
	}
	doc, err := parseFile(s.Path, before)
	if err != nil {
		return edit{}, err
	}
	e := edit{before: before, present: s.part.present(doc.Root())}
	unchanged, err := doc.Bytes()
	if err != nil {
		return edit{}, err
	}
	var originalRoot jsonedit.Node
	if originalDoc, err := jsonedit.Parse(original); err == nil {
		originalRoot = originalDoc.Root()
	}
	if s.undo {
		s.part.remove(doc.Root(), originalRoot)
	} else if err := s.part.add(doc.Root(), originalRoot); err != nil {
		return edit{}, fmt.Errorf("%s: %w", s.Path, err)
	}
	e.after, err = doc.Bytes()
	switch {
	case bytes.Equal(e.after, unchanged):
		e.after = before
	case doc.Root().IsEmpty() && originalRoot.IsEmpty() && (original != nil || !isSymlink(s.Path)):
		e.after = original // {}, a blank file or none
	}
	return e, err
}

// prepare reads the file and works out its edit. It does the work again only if
// the file has changed since the last call, so what another program wrote is kept.
func (s *step) prepare(kept *backups) error {
	before, err := readFile(s.Path)
	if err != nil || len(before) > 0 && bytes.Equal(before, s.edit.before) {
		return err
	}
	s.edit, err = s.rewrite(before, kept.original(s.target))
	return err
}

func (s step) action() Action {
	switch {
	case bytes.Equal(s.edit.before, s.edit.after):
		return Unchanged
	case s.undo:
		return Removed
	case !s.edit.present:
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
	if err := s.prepare(kept); err != nil || s.action() == Unchanged {
		return err
	}
	// An upgrade keeps the first backup: that is the one without us in it.
	if s.part != nil && !s.undo && (kept.find(s.target) < 0 || !s.edit.present) {
		if err := kept.keep(s.target, s.edit.before); err != nil {
			return err
		}
	}
	if err := writeFile(s.Path, s.edit.after); err != nil || !s.undo {
		return err
	}
	return kept.drop(s.target)
}
