package repo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

const maxProjectFile = 4 << 20

// A remedy is one change that keeps a file from being published.
type remedy struct {
	file    string // relative to the root
	line    string // to add at the end,
	content []byte // or else the whole new content,
	advice  error  // or else what only the user can do
}

// A packer returns what must change for it to leave out a file at the root.
type packer func(r Repo, name string) []remedy

// KeepUnpublished has git and the project's packers leave out these files at
// the root, unless git tracks them or the project asks for them by name. It
// returns the project's files that it changed. An error does not stop the other
// changes, and is worth showing: it says why a file could still be published.
//
// A draft (safefile.DraftName) is hidden from git only. With nothing to do, no
// process is started and nothing is written.
func (r Repo) KeepUnpublished(names ...string) (touched []string, err error) {
	packers := []packer{Repo.gitRemedies, Repo.npmRemedies, Repo.pythonRemedies, Repo.cargoRemedies, Repo.dockerRemedies}
	for _, name := range names {
		if slices.ContainsFunc(names, func(other string) bool { return name == safefile.DraftName(other) }) {
			err = errors.Join(err, r.Exclude(name))
			continue
		}
		needsRemedy := func(p packer) bool { return len(p(r, name)) > 0 }
		if r.excludes(name) && !slices.ContainsFunc(packers, needsRemedy) {
			continue
		}
		tracked, gitErr := r.Tracks(name)
		if tracked {
			continue
		}
		if err = errors.Join(err, gitErr, r.Exclude(name)); gitErr != nil {
			continue
		}
		changed, applyErr := r.remedyAll(name, packers)
		touched, err = append(touched, changed...), errors.Join(err, applyErr)
	}
	slices.Sort(touched)
	return slices.Compact(touched), err
}

func (r Repo) remedyAll(name string, packers []packer) (touched []string, err error) {
	if r.InGit() { // the root's own lock may be the caller's
		if unlock, err := safefile.Lock(filepath.Dir(r.excludeFile()), gitWait); err == nil {
			defer unlock()
		}
	}
	for _, remedies := range packers {
		for _, remedy := range remedies(r, name) {
			if applyErr := r.apply(remedy); applyErr != nil {
				err = errors.Join(err, applyErr)
			} else {
				touched = append(touched, filepath.ToSlash(remedy.file))
			}
		}
	}
	return touched, err
}

func (r Repo) apply(remedy remedy) error {
	if remedy.advice != nil {
		return remedy.advice
	}
	path, _, err := safefile.Resolve(filepath.Join(r.Root, remedy.file))
	switch {
	case err != nil:
		return err
	case !r.Holds(path):
		return fmt.Errorf("%s is a link that leads out of the project", remedy.file)
	case remedy.content != nil:
		return safefile.ReplaceUserFile(path, bytes.NewReader(remedy.content), 0o644, safefile.Durable)
	}
	return appendLine(path, remedy.line)
}

// projectFile returns a file's text without a byte-order mark, or "" if it cannot be read.
func (r Repo) projectFile(name string) string {
	data, _ := safefile.ReadLimited(filepath.Join(r.Root, name), maxProjectFile)
	return strings.TrimPrefix(string(data), "\ufeff")
}

// ignoreIn returns the remedy for a packer that obeys a file in .gitignore's syntax.
func (r Repo) ignoreIn(file, name string) []remedy {
	if r.ruling(file, name).needsRule() {
		return []remedy{{file: file, line: "/" + name}}
	}
	return nil
}

func (r Repo) ruling(file, name string) ruling {
	return judge(strings.Split(r.projectFile(file), "\n"), name, gitPattern)
}

// gitRemedies deals with a rule such as "!*.md", which outranks info/exclude.
func (r Repo) gitRemedies(name string) []remedy {
	if r.InGit() && r.ruling(".gitignore", name) == negated {
		return r.ignoreIn(".gitignore", name)
	}
	return nil
}

func (r Repo) excludeFile() string {
	if r.dotfiles != "" {
		return filepath.Join(r.dotfiles, "info", "exclude")
	}
	return filepath.Join(r.Common, "info", "exclude")
}

func (r Repo) excludes(name string) bool {
	return !r.InGit() && r.dotfiles == "" || slices.Contains(strings.Fields(readText(r.excludeFile())), r.excludeRule(name))
}

func (r Repo) excludeRule(name string) string {
	if r.dotfiles != "" { // any folder under the home folder can be a root
		return name
	}
	return "/" + name
}

// Exclude has git ignore these names at the root of every worktree, in this clone only.
func (r Repo) Exclude(names ...string) error {
	if !slices.ContainsFunc(names, func(name string) bool { return !r.excludes(name) }) {
		return nil
	}
	info := filepath.Dir(r.excludeFile())
	if err := os.Mkdir(info, 0o755); err != nil && !exists(info) {
		return err
	}
	unlock, err := safefile.Lock(info, gitWait)
	if err != nil {
		return err
	}
	defer unlock()
	for _, name := range names {
		if !r.excludes(name) {
			err = errors.Join(err, appendLine(r.excludeFile(), r.excludeRule(name)))
		}
	}
	return err
}
