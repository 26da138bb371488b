package install

import (
	"bytes"
	"fmt"

	"takeover/internal/install/jsonedit"
)

// What the steps are called in a report.
const (
	WhatHooks  = "hooks"
	WhatServer = "MCP server"
)

// Step brings one file to what it should be. In both directions nil means no file.
type Step struct {
	Target
	What string
	Part Part   // nil for a file that is wholly ours
	Text []byte // the content of such a file
	Undo bool
	// Lock takes the lock under which the file's owner rewrites it, if it has one.
	Lock func(path string) (unlock func(), err error)

	before []byte
	edit   Edit // set by prepare
}

// Part is what takeover keeps in someone else's file. It works out that file with the part added,
// or removed if undo is set. original is the file before the first install.
type Part func(before, original []byte, undo bool) (Edit, error)

// Edit is the outcome of a step, worked out but not yet written.
type Edit struct {
	After   []byte
	Present bool // takeover was in the file already
	Hollow  bool // After holds nothing, and neither did the original
}

// Entries is takeover's part of a JSON file.
type Entries interface {
	Present(root jsonedit.Node) bool
	Add(root, original jsonedit.Node) error
	Remove(root, original jsonedit.Node)
}

// JSON returns the Part that keeps entries in a JSON file.
func JSON(entries Entries) Part {
	return func(before, original []byte, undo bool) (Edit, error) {
		doc, err := jsonedit.Parse(before)
		if err != nil {
			return Edit{}, err
		}
		e := Edit{Present: entries.Present(doc.Root())}
		unchanged, err := doc.Bytes()
		if err != nil {
			return Edit{}, err
		}
		var originalRoot jsonedit.Node
		if originalDoc, err := jsonedit.Parse(original); err == nil {
			originalRoot = originalDoc.Root()
		}
		if undo {
			entries.Remove(doc.Root(), originalRoot)
		} else if err := entries.Add(doc.Root(), originalRoot); err != nil {
			return Edit{}, err
		}
		if e.After, err = doc.Bytes(); bytes.Equal(e.After, unchanged) {
			e.After = before
		} else {
			e.Hollow = doc.Root().IsEmpty() && originalRoot.IsEmpty()
		}
		return e, err
	}
}

// Rewrite works out the new content of the step's file.
func (s Step) Rewrite(before, original []byte) (Edit, error) {
	if s.Part == nil {
		return Edit{After: s.Text, Present: before != nil}, nil
	}
	e, err := s.Part(before, original, s.Undo)
	if err != nil {
		return Edit{}, fmt.Errorf("%s: %w", s.Path, err)
	}
	if e.Hollow && (original != nil || !isSymlink(s.Path)) {
		e.After = original // {}, a blank file or none
	}
	return e, nil
}

// prepare reads the file and works out its edit. It does the work again only if
// the file has changed since the last call, so what another program wrote is kept.
func (s *Step) prepare(kept *backups) error {
	before, err := ReadFile(s.Path)
	if err != nil || len(before) > 0 && bytes.Equal(before, s.before) {
		return err
	}
	s.before = before
	s.edit, err = s.Rewrite(before, kept.original(s.Target))
	return err
}

func (s Step) action() Action {
	switch {
	case bytes.Equal(s.before, s.edit.After):
		return Unchanged
	case s.Undo:
		return Removed
	case !s.edit.Present:
		return Added
	}
	return Updated
}

func (s Step) apply(kept *backups) error {
	if s.Lock != nil {
		unlock, err := s.Lock(s.Path)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if err := s.prepare(kept); err != nil || s.action() == Unchanged {
		return err
	}
	// An upgrade keeps the first backup: that is the one without us in it.
	if s.Part != nil && !s.Undo && (kept.find(s.Target) < 0 || !s.edit.Present) {
		if err := kept.keep(s.Target, s.before); err != nil {
			return err
		}
	}
	if err := writeFile(s.Path, s.edit.After); err != nil || !s.Undo {
		return err
	}
	return kept.drop(s.Target)
}
