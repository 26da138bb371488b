package brief

import (
	"cmp"
	"path"
	"strings"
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

func (s *story) relative(name string) string {
	if rest, inside := under(s.Root, name); inside && rest != "" {
		return rest
	}
	return slashed(name)
}

// shortPaths drops the root from the paths within said.
func (s *story) shortPaths(said string) string {
	if len(s.Root) <= 1 {
		return said
	}
	if isWindows(s.Root) {
		said = strings.ReplaceAll(said, strings.ReplaceAll(s.Root, "/", `\`)+`\`, "")
	}
	return strings.ReplaceAll(said, s.Root+"/", "")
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
