package repo

import "github.com/BurntSushi/toml"

// cargoRemedies: Cargo obeys info/exclude, unless it has a list to include or there is no git.
func (r Repo) cargoRemedies(name string) []remedy {
	const manifest = "Cargo.toml"
	var crate struct {
		Package struct {
			selection
			Name    string
			Publish any // false, or a list of registries
		}
	}
	_, _ = toml.Decode(r.projectFile(manifest), &crate)
	switch chosen := crate.Package.selection; {
	case crate.Package.Name == "" || crate.Package.Publish == false:
		return nil
	case len(chosen.Include) > 0: // which overrides exclude
		return selection{Include: chosen.Include}.advise(manifest, name)
	case !r.InGit():
		return selection{patternList{"*"}, chosen.Exclude}.advise(manifest, name)
	}
	return nil
}
