package repo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// selection is a manifest's choice of files.
type selection struct {
	Include, Exclude patternList
}

// patternList also takes Poetry's and maturin's {path = "..."}.
type patternList []string

func (l *patternList) UnmarshalTOML(value any) error {
	items, _ := value.([]any)
	for _, item := range items {
		if table, ok := item.(map[string]any); ok {
			item = table["path"]
		}
		if pattern, ok := item.(string); ok {
			*l = append(*l, pattern)
		}
	}
	return nil
}

func (l patternList) ruling(name string) ruling { return judge(l, name, treePattern) }

func (l patternList) matches(name string) bool {
	return l.ruling(name) == matched || l.ruling(name) == matchedByName
}

// advise is for a wildcard that takes the file whatever the ignore files say.
// A TOML manifest cannot be edited without risk to the user's layout, so the user is told.
func (s selection) advise(manifest, name string) []remedy {
	if s.Include.ruling(name) != matched || s.Exclude.matches(name) {
		return nil
	}
	return []remedy{{advice: fmt.Errorf("%s takes it in, whatever git ignores; change the choice of files there", manifest)}}
}

type hatchSelection struct {
	selection
	OnlyInclude patternList `toml:"only-include"`
	Packages    patternList
	IgnoreVCS   bool `toml:"ignore-vcs"`
}

type hatchConfig struct {
	Build struct {
		hatchSelection
		Targets struct{ Sdist hatchSelection }
	}
}

type sourceSelection struct {
	UVInclude   patternList `toml:"source-include"`
	UVExclude   patternList `toml:"source-exclude"`
	PDMIncludes patternList `toml:"source-includes"`
	Includes    patternList
	Excludes    patternList
}

type pyproject struct {
	BuildSystem struct {
		Backend string `toml:"build-backend"`
	} `toml:"build-system"`
	Tool struct {
		Hatch           hatchConfig
		Poetry, Maturin selection
		Flit            struct{ Sdist selection }
		Scikit          struct{ Sdist selection } `toml:"scikit-build"`
		PDM             struct{ Build sourceSelection }
		UV              struct {
			Backend sourceSelection `toml:"build-backend"`
		}
	}
}

func (r Repo) pythonRemedies(name string) []remedy {
	const manifest = "pyproject.toml"
	var project pyproject
	_, _ = toml.Decode(r.projectFile(manifest), &project) // one that cannot be read builds nothing
	backend, _, _ := strings.Cut(project.BuildSystem.Backend, ".")
	switch tool := project.Tool; backend {
	case "hatchling":
		_, _ = toml.Decode(r.projectFile("hatch.toml"), &tool.Hatch)
		return r.hatchRemedies(tool.Hatch, name)
	case "scikit_build_core": // takes all that .gitignore lets through
		if tool.Scikit.Sdist.Exclude.matches(name) {
			return nil
		}
		return r.ignoreIn(".gitignore", name)
	case "poetry": // where include overrides exclude
		return selection{Include: tool.Poetry.Include}.advise(manifest, name)
	case "maturin":
		return tool.Maturin.advise(manifest, name)
	case "flit_core":
		return tool.Flit.Sdist.advise(manifest, name)
	case "pdm":
		return selection{slices.Concat(tool.PDM.Build.Includes, tool.PDM.Build.PDMIncludes), tool.PDM.Build.Excludes}.advise(manifest, name)
	case "uv_build":
		return selection{tool.UV.Backend.UVInclude, tool.UV.Backend.UVExclude}.advise(manifest, name)
	}
	return r.setuptoolsRemedies(name)
}

// hatchRemedies: by default Hatch takes every file, and reads .gitignore but not info/exclude.
func (r Repo) hatchRemedies(config hatchConfig, name string) []remedy {
	all, sdist := config.Build.hatchSelection, config.Build.Targets.Sdist
	first := func(lists ...patternList) patternList {
		return lists[max(slices.IndexFunc(lists, func(l patternList) bool { return len(l) > 0 }), 0)]
	}
	chosen := selection{
		Include: first(sdist.OnlyInclude, all.OnlyInclude, sdist.Packages, all.Packages, sdist.Include, all.Include, patternList{"*"}),
		Exclude: first(sdist.Exclude, all.Exclude),
	}
	advice := chosen.advise("Hatch's configuration", name)
	if advice == nil || sdist.IgnoreVCS || all.IgnoreVCS {
		return advice
	}
	return r.ignoreIn(".gitignore", name)
}

// setuptoolsRemedies: an untracked file at the root gets in only through MANIFEST.in.
func (r Repo) setuptoolsRemedies(name string) []remedy {
	var patterns []string
	for line := range strings.Lines(r.projectFile("MANIFEST.in")) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		command, globs := words[0], words[1:]
		if strings.HasPrefix(command, "recursive-") {
			if globs = words[2:]; treePattern(words[1]) != "*" && words[1] != "**" {
				continue
			}
		}
		for _, glob := range globs {
			switch {
			case (command == "graft" || command == "prune") && glob == "*": // folders only
			case command == "graft" || strings.HasSuffix(command, "include"):
				patterns = append(patterns, glob)
			default:
				patterns = append(patterns, "!"+glob)
			}
		}
	}
	if judge(patterns, name, treePattern) != matched {
		return nil
	}
	// A plain exclude misses a file that was taken in as "./NAME".
	return []remedy{{file: "MANIFEST.in", line: "global-exclude " + name}}
}
