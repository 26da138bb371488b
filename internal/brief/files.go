package brief

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/text"
)

const (
	fewFiles      = 6   // are given by whole paths, which are easier to use than a folder and its names
	manyFiles     = 120 // past this, folders give way to names
	lineLength    = 400
	longestFolder = 70
	maxChanged    = 40
	maxViewed     = 8
)

// A file is a path that was edited.
type file struct {
	path, note string
	at         int // its last edit
}

// editedFiles returns each file once, the last edited first.
func (s *story) editedFiles() []file {
	var files []file
	places := map[string]int{}
	for at := range s.events {
		e := &s.events[at]
		if !isEdit(e) {
			continue
		}
		name := s.relative(e.Path)
		i, known := places[name]
		if !known {
			i, places[name], files = len(files), len(files), append(files, file{path: name})
		}
		f := &files[i]
		switch f.at = at; {
		case e.Rewound && !known:
			f.note = " (in a rewound turn; may be restored)"
		case e.Rewound:
		case e.Change == conversation.Deleted:
			f.note = " (removed)"
		case e.Change == conversation.Created && !known:
			f.note = " (new)"
		case f.note != " (new)":
			f.note = ""
		}
	}
	slices.SortFunc(files, func(a, b file) int { return b.at - a.at })
	return files
}

func (s *story) files() list {
	l := list{section: handover.SectionFiles, share: 900, lasting: true}
	edited, known := s.editedFiles(), map[string]bool{}
	for _, f := range edited {
		known[f.path] = true
	}
	edited = slices.DeleteFunc(edited, func(f file) bool { return f.at < s.since && names(s.written, f.path) })
	var changed []file
	for _, name := range s.Changed {
		if !known[strings.TrimSuffix(name, "/")] && !names(s.written, name) {
			changed = append(changed, file{path: name})
		}
	}
	label, earlier := "Edited", []file(nil)
	if commit := s.last(isCommit); commit >= 0 {
		split, _ := slices.BinarySearchFunc(edited, commit, func(f file, commit int) int { return commit - f.at })
		label, edited, earlier = "Edited since the last commit", edited[:split], edited[split:]
	}
	bare := len(edited)+len(earlier) > manyFiles
	l.items = fileLines(label, edited, bare)
	label = "Also uncommitted, by git status (changed through the shell, or by someone else)"
	if len(changed) > maxChanged {
		label, changed = fmt.Sprintf("%s, %d of %d", label, maxChanged, len(changed)), changed[:maxChanged]
	}
	l.items = append(l.items, fileLines(label, changed, false)...)
	if s.ChangedUnknown {
		l.items = append(l.items, "- git status was too slow, so other uncommitted files are not listed.")
	}
	l.items = append(l.items, fileLines("Edited before the last commit", earlier, bare)...)
	if len(known) == 0 && s.written == "" {
		l.items = append(l.items, fileLines("Only read", s.viewed(), false)...)
	}
	return l
}

func (s *story) viewed() (files []file) {
	for i := len(s.events) - 1; i >= 0 && len(files) < maxViewed; i-- {
		if e := &s.events[i]; e.Kind == conversation.View && e.Outcome == conversation.Passed {
			if f := (file{path: s.relative(e.Path)}); !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

// fileLines lists files as "api/{a.go, b.go}", or by their bare names, on lines that each bear the label.
func fileLines(label string, files []file, bare bool) (out []string) {
	type group struct {
		folder string
		names  []string
		size   int
	}
	var groups []*group
	open := map[string]*group{}
	for _, f := range files {
		folder, name := path.Split(clipped(f.path, lineLength))
		if len(folder) > longestFolder {
			folder = skipped + folder[len(folder)-longestFolder/2+strings.IndexByte(folder[len(folder)-longestFolder/2:], '/'):]
		}
		if open[folder] == nil || open[folder].size > lineLength || len(files) <= fewFiles || bare {
			open[folder] = &group{folder: folder}
			groups = append(groups, open[folder])
		}
		g := open[folder]
		g.names, g.size = append(g.names, name+f.note), g.size+len(name+f.note)+2
	}
	line := ""
	for i, g := range groups {
		shown := strings.Join(g.names, ", ")
		if len(g.names) > 1 && g.folder != "" {
			shown = "{" + shown + "}"
		}
		if !bare {
			shown = g.folder + shown
		}
		if line = cmp.Or(line, "- "+label+":") + " " + shown + ","; text.Units(line) > lineLength || i+1 == len(groups) {
			out, line = append(out, strings.TrimSuffix(line, ",")), ""
		}
	}
	return out
}
