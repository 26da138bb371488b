package digest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

const (
	maxChanged = 60
	promptSize = 65 // units, for the shortest form of a prompt
	maxViewed  = 15
)

// slashed spells a Windows path with forward slashes, whichever system reads the log.
func slashed(name string) string {
	if isWindows(name) {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	return cmp.Or(strings.TrimRight(name, "/"), name)
}

func isWindows(name string) bool {
	return len(name) > 2 && name[1] == ':' || strings.HasPrefix(name, `\\`)
}

func under(root, name string) (rest string, ok bool) {
	root, name = root+"/", slashed(name)+"/"
	if isWindows(root) && len(name) > 2 && name[0] == '/' && name[2] == '/' { // Git Bash's /c/Users
		name = name[1:2] + ":" + name[2:]
	}
	if len(root) == 1 || len(name) < len(root) {
		return "", false
	}
	start := name[:len(root)]
	return strings.TrimSuffix(name[len(root):], "/"), start == root || isWindows(root) && strings.EqualFold(start, root)
}

// rootFor prefers the launch folder when the log comes from somewhere other than root.
func rootFor(root, cwd string) string {
	if _, inside := under(slashed(root), cwd); inside || cwd == "" {
		return slashed(root)
	}
	return slashed(cwd)
}

func (n *note) relative(name string) string {
	if rest, inside := under(n.Root, name); inside && rest != "" {
		return rest
	}
	return slashed(name)
}

// shortPaths drops the root from the paths within s.
func (n *note) shortPaths(s string) string {
	if len(n.Root) <= 1 {
		return s
	}
	if isWindows(n.Root) {
		s = strings.ReplaceAll(s, strings.ReplaceAll(n.Root, "/", `\`)+`\`, "")
	}
	return strings.ReplaceAll(s, n.Root+"/", "")
}

// names reports whether written mentions the file, and not just a longer name that ends like it.
func names(written, file string) bool {
	base := path.Base(slashed(file))
	for rest := written; ; {
		before, after, found := strings.Cut(rest, base)
		if !found {
			return false
		}
		if strings.TrimRight(before[max(0, len(before)-1):], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" || before == "" {
			return true
		}
		rest = after
	}
}

// A listed file is one name in a line of its folder's files.
type listed struct {
	folder, name string
	urge         int
}

func (n *note) listed(file transcript.File, urge int) listed {
	folder, name := path.Split(inline(n.relative(file.Path)))
	switch {
	case file.Rewound:
		name += " (in a rewound turn; may be restored)"
	case file.Deleted:
		name += " (deleted)"
	case file.Created:
		name += " (new)"
	}
	return listed{folder, name, urge}
}

func (n *note) edited() {
	var files []listed
	known := map[string]bool{}
	for _, file := range n.Edited {
		if name := n.relative(file.Path); !known[name] { // a Windows path has several spellings
			files, known[name] = append(files, n.listed(file, int(file.Offset))), true
		}
	}
	heading := editedHeading
	if len(files) > fewFiles {
		if common := trimCommonFolder(files); common != "" {
			heading += ", all under " + common
		}
	}
	// Folders give way to prompts, but names give way to nothing less than the essentials.
	room := min(max(n.Budget*2/3-promptSize*len(n.Prompts), n.Budget/3), n.Budget*2/3)
	b := n.list(handover.SectionFiles, heading)
	files = abridged(files, room)
	newest := newestWithin(files, n.Budget*3/4)
	b.missing = len(files) - len(newest)
	addFiles(b, newest, inventory)
	n.changed(known)
}

// trimCommonFolder takes the folder that all files share off each, and returns it.
func trimCommonFolder(files []listed) string {
	common := files[0].folder
	for _, f := range files {
		for !strings.HasPrefix(f.folder, common) {
			common, _ = path.Split(strings.TrimSuffix(common, "/"))
		}
	}
	for i := range files {
		files[i].folder = files[i].folder[len(common):]
	}
	return common
}

func newestWithin(files []listed, room int) []listed {
	slices.SortStableFunc(files, func(a, b listed) int { return cmp.Compare(b.urge, a.urge) })
	for i, f := range files {
		if room -= text.Units(f.name) + len(separator); room < 0 {
			return files[:i]
		}
	}
	return files
}

// changed lists what git sees and the log does not.
func (n *note) changed(known map[string]bool) {
	var changed []listed
	for _, name := range n.Changed {
		if !known[strings.TrimSuffix(name, "/")] {
			file := n.listed(transcript.File{Path: name}, 0)
			if strings.HasSuffix(name, "/") {
				file.name += "/"
			}
			changed = append(changed, file)
		}
	}
	b := n.list(handover.SectionFiles, changedHeading)
	b.missing = max(0, len(changed)-maxChanged)
	addFiles(b, changed[:min(len(changed), maxChanged)], history)
}

func (n *note) viewed() {
	var files []listed
	for i, file := range last(n.Viewed, maxViewed) {
		files = append(files, n.listed(file, i))
	}
	first := background
	if len(n.Edited) == 0 {
		first = useful
	}
	addFiles(n.block(handover.SectionFiles, viewedHeading), files, first)
}

// abridged shortens folders to their last part, and then away, until every name fits in room.
func abridged(files []listed, room int) []listed {
	for _, shorten := range []func(listed) listed{
		func(f listed) listed {
			if parent, leaf := path.Split(strings.TrimSuffix(f.folder, "/")); parent != "" {
				f.folder = "…/" + leaf + "/"
			}
			return f
		},
		func(f listed) listed { return listed{"…/", strings.TrimSuffix(f.name, " (new)"), f.urge} },
	} {
		size, folders := 0, map[string]bool{}
		for _, f := range files {
			if size += text.Units(f.name) + len(separator); !folders[f.folder] {
				folders[f.folder] = true
				size += text.Units(f.folder) + len("- : \n")
			}
		}
		if size <= room {
			break
		}
		for i := range files {
			files[i] = shorten(files[i])
		}
	}
	return files
}

// fewFiles is how many are listed by whole paths, which are easier to use than a folder and its names.
const fewFiles = 25

func addFiles(b *block, files []listed, first rank) {
	slices.SortStableFunc(files, func(a, b listed) int { return cmp.Or(cmp.Compare(a.folder, b.folder), cmp.Compare(a.name, b.name)) })
	for i, f := range files {
		alone := (i == 0 || files[i-1].folder != f.folder) && (i+1 == len(files) || files[i+1].folder != f.folder)
		if len(files) <= fewFiles || alone {
			b.add(form{first, "- " + unmarked(f.folder+f.name)}).urge = f.urge
			continue
		}
		it := b.add(form{first, f.name})
		it.lead, it.urge = "- In "+cmp.Or(f.folder, "./")+": ", f.urge
	}
}

// unmarked keeps a name at the start of a list item from reading as Markdown.
func unmarked(name string) string {
	if hasAnyPrefix(name, "#", "-", ">") {
		return "./" + name
	}
	return name
}
