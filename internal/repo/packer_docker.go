package repo

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

func (r Repo) dockerRemedies(name string) []remedy {
	var remedies []remedy
	for _, dockerfile := range r.dockerfiles() {
		if !copies(r.projectFile(dockerfile), name) {
			continue
		}
		for _, file := range r.dockerIgnoreFiles(dockerfile) {
			isPlanned := slices.ContainsFunc(remedies, func(planned remedy) bool { return planned.file == file })
			if !isPlanned && judge(strings.Split(r.projectFile(file), "\n"), name, pathPattern).needsRule() {
				remedies = append(remedies, remedy{file: file, line: name})
			}
		}
	}
	return remedies
}

func (r Repo) dockerIgnoreFiles(dockerfile string) []string {
	const dockers, podmans = ".dockerignore", ".containerignore"
	switch {
	case exists(r.Root, dockerfile+dockers): // replaces the root's
		return []string{dockerfile + dockers}
	case !exists(r.Root, podmans):
		return []string{dockers}
	case exists(r.Root, dockers):
		return []string{dockers, podmans}
	}
	return []string{podmans}
}

// dockerfiles returns those built with the root as their context: by custom
// the ones in it and in docker/, and any that a Compose file says so of.
func (r Repo) dockerfiles() []string {
	var files []string
	for _, dir := range []string{".", "docker"} {
		entries, _ := os.ReadDir(filepath.Join(r.Root, dir))
		for _, entry := range entries {
			file, words := path.Join(dir, entry.Name()), strings.FieldsFunc(strings.ToLower(entry.Name()), isNameSeparator)
			switch ext := path.Ext(file); {
			case ext == ".dockerignore" || ext == ".md":
			case slices.Contains(words, "dockerfile") || slices.Contains(words, "containerfile"):
				files = append(files, file)
			case slices.Contains(words, "compose") && (ext == ".yml" || ext == ".yaml"):
				files = append(files, composedFromRoot(r.projectFile(file), dir)...)
			}
		}
	}
	return files
}

func isNameSeparator(c rune) bool { return c == '.' || c == '-' || c == '_' }

func composedFromRoot(compose, dir string) []string {
	var project struct {
		Services map[string]struct {
			Build struct{ Context, Dockerfile string }
		}
	}
	// The short form, "build: .", is passed over: it names a Dockerfile in the context itself.
	_ = yaml.Unmarshal([]byte(compose), &project)
	var files []string
	for _, service := range project.Services {
		if build := service.Build; path.Join(dir, build.Context) == "." && filepath.IsLocal(build.Dockerfile) {
			files = append(files, build.Dockerfile)
		}
	}
	return files
}

// copies reports whether a COPY or ADD takes the file from the context without naming it.
func copies(dockerfile, name string) bool {
	var instruction []string
	for line := range strings.Lines(dockerfile) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		rest := strings.TrimRight(line, "\\`")
		// Splitting at these as well reads the JSON form.
		instruction = append(instruction, strings.FieldsFunc(rest, func(c rune) bool { return strings.ContainsRune(" \t[],\"", c) })...)
		if rest != line {
			continue
		}
		if judge(contextSources(instruction), name, treePattern) == matched {
			return true
		}
		instruction = nil
	}
	return false
}

func contextSources(instruction []string) []string {
	const shortest = 3 // a verb, a source and a destination
	if len(instruction) < shortest || !strings.EqualFold(instruction[0], "COPY") && !strings.EqualFold(instruction[0], "ADD") {
		return nil
	}
	sources := instruction[1 : len(instruction)-1]
	if slices.ContainsFunc(sources, func(word string) bool { return strings.HasPrefix(word, "--from=") }) {
		return nil
	}
	return sources
}
