package conversation

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"takeover/internal/text"
)

// PatchOpening begins a patch in the form that several agents give to apply_patch.
const PatchOpening = "*** Begin Patch"

// A place is where the steps of a command line run.
type place struct {
	home, dir string
	newRepo   bool // the line made a repository there
}

// follow notes in c what one step does to files, commits and the branch.
func (p *place) follow(c *Call, verb string, args, words []string, input string) {
	dir := p.dir
	if len(words) > 2 && words[0] == "git" && words[1] == "-C" {
		dir = Resolve(dir, words[2])
	}
	switch verb {
	case "cd", "pushd", "Set-Location":
		if len(args) > 0 {
			p.dir = Resolve(p.dir, args[len(args)-1])
		}
	case "git init":
		p.newRepo = dir != p.home
	case "gh pr create":
		c.Shell.Proposes = true
	case "git commit":
		if p.newRepo || p.isScratch(dir) {
			return
		}
		c.Shell.Commits, c.Shell.Amends = true, c.Shell.Amends || slices.Contains(args, "--amend")
		if subject := commitSubject(args, input); subject != "" && slices.ContainsFunc(args, isQuiet) {
			c.Effects = append(c.Effects, Event{Kind: Commit, Text: subject})
		}
	case "git checkout", "git switch", "gh pr checkout":
		if !p.newRepo && p.isHome(dir) {
			c.Shell.Switches, c.Shell.Target = true, cmp.Or(branchNamed(verb, args), c.Shell.Target)
		}
	case "rm", "git rm", "unlink":
		if !slices.Contains(args, "--cached") {
			for _, name := range operands(args) {
				p.changed(c, Resolve(dir, name), Deleted)
			}
		}
	case "mv", "git mv":
		names := operands(args)
		for _, name := range names[:max(0, len(names)-1)] {
			to := names[len(names)-1]
			if len(names) > 2 || strings.HasSuffix(to, "/") || to == "." {
				to += "/" + baseName(name)
			}
			p.changed(c, Resolve(dir, name), Deleted)
			p.changed(c, Resolve(dir, to), Created)
		}
	}
}

func (p *place) isHome(dir string) bool {
	return dir == p.home || text.HasAnyPrefix(dir, p.home+"/", p.home+`\`)
}

// isScratch reports whether a path is temporary, or only the shell knows it.
func (p *place) isScratch(name string) bool {
	return !p.isHome(name) && text.HasAnyPrefix(name+"/", "/tmp/", "/private/", "/var/folders/", "/var/tmp/", "$")
}

func (p *place) changed(c *Call, name string, change Change) {
	if !p.isScratch(name) && !strings.ContainsAny(name, "$*?{`") {
		c.Effects = append(c.Effects, Event{Kind: Edit, Path: name, Change: change})
	}
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

func hasShortFlag(arg string, flag byte) bool {
	return len(arg) > 1 && len(arg) <= 5 && arg[0] == '-' && arg[1] != '-' && strings.IndexByte(arg, flag) > 0
}

func isQuiet(arg string) bool { return arg == "--quiet" || hasShortFlag(arg, 'q') }

// commitSubject finds the first line of the message that git commit was given.
func commitSubject(args []string, input string) string {
	for i, arg := range args {
		message, joined := strings.CutPrefix(arg, "--message=")
		if !joined && (arg != "--message" && !hasShortFlag(arg, 'm') || i+1 == len(args)) {
			continue
		}
		if message = unquote(message); !joined {
			message = args[i+1]
		}
		if strings.HasPrefix(message, "$(cat <<") {
			message = text.After(message, "\n")
		} else if strings.HasPrefix(message, "$") {
			return ""
		}
		return text.FirstLine(strings.TrimSpace(message))
	}
	return text.FirstLine(input)
}

// branchNamed returns the branch that a checkout or switch surely goes to. A bare checkout may name a file.
func branchNamed(verb string, args []string) string {
	name := ""
	if i := slices.IndexFunc(args, func(arg string) bool {
		return arg == "-b" || arg == "-B" || arg == "-c" || arg == "-C" || arg == "-qb" || arg == "-qc" || arg == "--create"
	}); i >= 0 && i+1 < len(args) {
		name = args[i+1]
	} else if names := operands(args); verb == "git switch" && len(names) == 1 && !slices.Contains(args, "--detach") {
		name = names[0]
	}
	if strings.ContainsAny(name, "$`") {
		return ""
	}
	return name
}

// Patch is the call that applies the patch in script, in dir. It has no Kind if there is none.
func Patch(script, dir string) Call {
	var edits []Event
	for line := range strings.Lines(text.After(script, PatchOpening)) {
		header, isHeader := strings.CutPrefix(line, "*** ")
		if !isHeader || len(edits) >= maxEffects {
			continue
		}
		verb, name, named := strings.Cut(header, ": ")
		e := Event{Kind: Edit, Path: Resolve(dir, strings.TrimSpace(name))}
		switch {
		case !named:
			continue
		case verb == "Move to" && len(edits) > 0:
			edits[len(edits)-1].Change, e.Change = Deleted, Created
		case verb == "Add File":
			e.Change = Created
		case verb == "Delete File":
			e.Change = Deleted
		}
		edits = append(edits, e)
	}
	if len(edits) == 0 {
		return Call{}
	}
	return Call{Event: edits[0], Effects: edits[1:]}
}

// Resolve joins a path to a folder of the machine that wrote the log, which may be of another kind.
func Resolve(folder, name string) string {
	switch {
	case folder == "" || text.HasAnyPrefix(name, "/", `\`, "~", "$") || len(name) > 1 && name[1] == ':':
		return name
	case strings.Contains(folder, `\`):
		return folder + `\` + strings.ReplaceAll(name, "/", `\`)
	}
	return path.Join(folder, name)
}
