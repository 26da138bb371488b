package install

import (
	"path/filepath"
	"strings"

	"takeover/internal/text"
	"takeover/templates"
)

// Skills are our commands in an agent's folder of skills.
type Skills struct {
	Dir   string
	Sigil string // what is typed before a name
	// Arguments replaces templates.Arguments, for a client that does not.
	Arguments string
	// Companion is a file that goes beside each SKILL.md, if the client needs one. Its text must hold templates.Marker.
	Companion, CompanionText string
}

func (s Skills) file(name string) string { return filepath.Join(s.Dir, name, "SKILL.md") }

func (s Skills) text(command templates.Command) string {
	if s.Arguments == "" {
		return command.Skill()
	}
	return strings.ReplaceAll(command.Skill(), templates.Arguments, s.Arguments)
}

// Has reports whether the skill of that name is ours.
func (s Skills) Has(name string) bool { return HasMarker(s.file(name)) }

// Install adds the steps that write the skills. One of the user's own stays.
func (s Skills) Install(p *Plan) {
	for _, command := range templates.Commands() {
		path, typed := s.file(command.Name), s.Sigil+command.Name
		if Exists(path) && !HasMarker(path) {
			p.Note("%s is your own and was left alone, so %s was not installed.", path, typed)
			continue
		}
		if command.Text == templates.Handover {
			p.Report.Command = typed
		}
		p.Add(Step{Target: Target{Path: path}, What: typed, Text: []byte(s.text(command))})
		if companion := filepath.Join(s.Dir, command.Name, s.Companion); s.Companion != "" && (!Exists(companion) || HasMarker(companion)) {
			p.Add(Step{Target: Target{Path: companion}, What: typed, Text: []byte(s.CompanionText)})
		}
	}
}

// Uninstall adds the steps that remove them.
func (s Skills) Uninstall(p *Plan) {
	for _, command := range templates.Commands() {
		dir := filepath.Join(s.Dir, command.Name)
		for _, path := range []string{s.file(command.Name), filepath.Join(dir, s.Companion)} {
			if path != dir && HasMarker(path) {
				p.Undo(Step{Target: Target{Path: path}, What: s.Sigil + command.Name})
				p.Vacate(filepath.Dir(path), dir, s.Dir, filepath.Dir(s.Dir))
			}
		}
	}
}

// Inspect checks them.
func (s Skills) Inspect(i *Inspection) {
	const check = "Commands"
	var names []string
	for _, command := range templates.Commands() {
		switch path, typed := s.file(command.Name), s.Sigil+command.Name; {
		case !Exists(path):
			i.Add(check, Problem, i.Repair, "%s is missing", typed)
		case !HasMarker(path):
			i.Add(check, Note, "to have ours, rename it, then "+i.Repair, "%s is your own %s", path, typed)
		case !Holds(path, s.text(command)):
			i.Add(check, Note, "to replace it, "+i.Repair, "%s differs from this version's", path)
		default:
			names = append(names, typed)
		}
	}
	if len(names) > 0 {
		i.Add(check, OK, "", "%s", strings.Join(names, " and "))
	}
}

// HasMarker reports whether a command's file is ours.
func HasMarker(path string) bool { return strings.Contains(readText(path), templates.Marker) }

// Holds reports whether a file has this text, however it was saved.
func Holds(path, want string) bool { return readText(path) == strings.ReplaceAll(want, "\r\n", "\n") }

func readText(path string) string {
	data, _ := ReadFile(path)
	content, _ := text.Decode(string(data))
	return strings.ReplaceAll(content, "\r\n", "\n")
}
