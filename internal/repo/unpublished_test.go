package repo

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/safefile"
	"takeover/internal/testhome"
)

const ours = "HANDOVER.md"

type files map[string]string

func npm(fields string) string { return `{"name": "x", "version": "1.0.0"` + fields + "}\n" }

func backend(name, rest string) string {
	return "[build-system]\nbuild-backend = \"" + name + "\"\n" + rest
}

const crate = "[package]\nname = \"x\"\n"

var packerCases = []struct {
	name            string
	before, changed files
	advice          string
}{
	{name: "no packer", before: files{"go.mod": "module x"}},
	{"git allow-list", files{".gitignore": "*\n!*.md\n"}, files{".gitignore": "*\n!*.md\n/HANDOVER.md\n"}, ""},
	{name: "git asks for it", before: files{".gitignore": "!HANDOVER.md\n"}},

	{"npm without ignore files", files{"package.json": npm("")}, files{".gitignore": "/HANDOVER.md\n"}, ""},
	{"npm with BOM and CRLF", files{"package.json": "\ufeff" + npm(""), ".gitignore": "\ufeff.env\r\ndist"},
		files{".gitignore": "\ufeff.env\r\ndist\r\n/HANDOVER.md\r\n"}, ""},
	{"npm reads npmignore only", files{"package.json": npm(""), ".gitignore": ours, ".npmignore": ""}, files{".npmignore": "/HANDOVER.md\n"}, ""},
	{"npm rule for a folder", files{"package.json": npm(""), ".npmignore": "HANDOVER.md/\n"}, files{".npmignore": "HANDOVER.md/\n/HANDOVER.md\n"}, ""},
	{"npm odd engines", files{"package.json": npm(`, "engines": ["node"]`)}, files{".gitignore": "/HANDOVER.md\n"}, ""},
	{name: "npm ignores it already", before: files{"package.json": npm(""), ".gitignore": "**/*.md\r\n!README.md\r\n"}},
	{name: "npm files", before: files{"package.json": npm(`, "files": ["dist", "README.md"]`)}},
	{name: "npm empty files", before: files{"package.json": npm(`, "files": []`)}},
	{"npm files wildcard", files{"package.json": "\ufeff" + npm(",\r\n\"files\": [\r\n  \"*.{js,md}\"\r\n]")},
		files{"package.json": "\ufeff" + npm(",\r\n\"files\": [\r\n  \"*.{js,md}\",\r\n  \"!HANDOVER.md\"\r\n]")}, ""},
	{"npm files root", files{"package.json": npm(`, "files": ["./"]`)}, files{"package.json": npm(`, "files": ["./","!HANDOVER.md"]`)}, ""},
	{name: "private package", before: files{"package.json": npm(`, "private": true`)}},
	{name: "tools only", before: files{"package.json": `{"devDependencies": {}}`}},
	{name: "UTF-16 ignore file", before: files{"package.json": npm(""), ".gitignore": "\xff\xfea\x00"}, advice: "not UTF-8"},
	{"editor extension", files{"package.json": npm(`, "private": true, "engines": {"vscode": "^1.80.0"}`)}, files{".vscodeignore": "HANDOVER.md\n"}, ""},

	{"hatch", files{"pyproject.toml": backend("hatchling.build", "[tool.hatch.build.targets.wheel]\npackages = ['x']")}, files{".gitignore": "/HANDOVER.md\n"}, ""},
	{name: "hatch include", before: files{"pyproject.toml": backend("hatchling.build", "[tool.hatch.build.targets.sdist]\ninclude = ['/src']")}},
	{name: "hatch exclude", before: files{"pyproject.toml": backend("hatchling.build", ""), "hatch.toml": "[build]\nexclude = ['*.md']"}},
	{name: "hatch ignore-vcs", before: files{"pyproject.toml": backend("hatchling.build", "[tool.hatch.build]\nignore-vcs = true")}, advice: "Hatch"},
	{"scikit-build", files{"pyproject.toml": backend("scikit_build_core.build", "")}, files{".gitignore": "/HANDOVER.md\n"}, ""},
	{name: "poetry", before: files{"pyproject.toml": backend("poetry.core.masonry.api", "")}},
	{name: "poetry wildcard", before: files{"pyproject.toml": backend("poetry.core.masonry.api", "[tool.poetry]\ninclude = [{path = '*.md'}]")}, advice: "pyproject.toml"},
	{name: "uv wildcard", before: files{"pyproject.toml": backend("uv_build", "[tool.uv.build-backend]\nsource-include = ['*.md']")}, advice: "pyproject.toml"},
	{name: "setuptools", before: files{"MANIFEST.in": "include README.md\nrecursive-include docs *.md\ngraft src\n# include *"}},
	{"setuptools wildcard", files{"MANIFEST.in": "include *.txt *.md"}, files{"MANIFEST.in": "include *.txt *.md\nglobal-exclude HANDOVER.md\n"}, ""},
	{"setuptools graft", files{"MANIFEST.in": "graft .\nprune docs\n"}, files{"MANIFEST.in": "graft .\nprune docs\nglobal-exclude HANDOVER.md\n"}, ""},

	{name: "cargo", before: files{"Cargo.toml": crate + "version.workspace = true"}},
	{name: "cargo wildcard", before: files{"Cargo.toml": crate + "include = ['*.md']"}, advice: "Cargo.toml"},
	{name: "cargo negation", before: files{"Cargo.toml": crate + "include = ['*.md', '!HANDOVER.md']"}},
	{name: "cargo unpublished", before: files{"Cargo.toml": crate + "publish = false\ninclude = ['*']"}},

	{"docker", files{"Dockerfile": "FROM x\nCOPY . .", "dev.Dockerfile": "add ./ /app"}, files{".dockerignore": "HANDOVER.md\n"}, ""},
	{"docker continued", files{"Dockerfile": "COPY --chown=a:b \\\r\n# all\r\n  [\".\", \"/app\"]\r\n"}, files{".dockerignore": "HANDOVER.md\n"}, ""},
	{name: "docker copies parts", before: files{"Dockerfile": "COPY src go.* .\nCOPY --from=build . .\n# COPY . .\n"}},
	{name: "docker allow-list", before: files{"Dockerfile": "COPY . .", ".dockerignore": "*\n!src\n"}},
	{"docker own ignore file", files{"Dockerfile": "COPY *.md /", "Dockerfile.dockerignore": "x\n", ".dockerignore": ours},
		files{"Dockerfile.dockerignore": "x\nHANDOVER.md\n"}, ""},
	{"podman", files{"Containerfile": "COPY . .", ".containerignore": ""}, files{".containerignore": "HANDOVER.md\n"}, ""},
	{"compose", files{"api/Dockerfile": "COPY . .", "compose.yaml": "services:\n  a: {build: web}\n  b: {build: {context: ., dockerfile: api/Dockerfile}}"},
		files{".dockerignore": "HANDOVER.md\n"}, ""},
	{name: "compose in a subfolder", before: files{"api/Dockerfile": "COPY . .", "compose.yaml": "services:\n  b: {build: {context: api, dockerfile: Dockerfile}}"}},
}

func withFiles(t *testing.T, r Repo, content files) Repo {
	t.Helper()
	write(t, filepath.Join(r.Root, ours), "private")
	for name, text := range content {
		write(t, filepath.Join(r.Root, name), text)
	}
	return r
}

func TestKeepUnpublishedChangesOnlyWhatItMust(t *testing.T) {
	for _, c := range packerCases {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			write(t, filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main")
			r := withFiles(t, find(t, root), c.before)
			for _, want := range [][]string{slices.Sorted(maps.Keys(c.changed)), nil} {
				touched, err := r.KeepUnpublished(ours, safefile.DraftName(ours))
				if !slices.Equal(touched, want) || (err != nil) != (c.advice != "") || err != nil && !strings.Contains(err.Error(), c.advice) {
					t.Errorf("touched %q, %v; want %q, %q", touched, err, want, c.advice)
				}
			}
			want := maps.Clone(c.before)
			maps.Copy(want, c.changed)
			for name, text := range want {
				if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != text {
					t.Errorf("%s is %q, want %q", name, got, text)
				}
			}
		})
	}
}

func TestRealNpmPacksItOnlyUntilItIsKeptOut(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil || testing.Short() {
		t.Skip("needs npm")
	}
	testhome.Set(t)
	for _, c := range packerCases {
		if !strings.HasPrefix(c.name, "npm") {
			continue
		}
		r := withFiles(t, find(t, t.TempDir()), c.before)
		packed := func() bool {
			cmd := exec.Command("npm", "pack", "--dry-run", "--offline", "--no-update-notifier")
			cmd.Dir = r.Root
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %s", c.name, out)
			}
			return strings.Contains(string(out), ours)
		}
		before := packed()
		if touched, err := r.KeepUnpublished(ours); err != nil || before != (touched != nil) || before && packed() {
			t.Errorf("%s: packed before: %v; touched %q, %v", c.name, before, touched, err)
		}
	}
}

func TestFileWrittenBeforeGitInitIsNotStaged(t *testing.T) {
	home := testhome.Set(t)
	for _, repository := range []string{filepath.Join(home, "a"), home} {
		dir := filepath.Join(home, "a")
		if repository == home {
			dir = filepath.Join(home, "b")
		}
		write(t, filepath.Join(dir, ours), "private")
		git(t, repository, "init", "-q")
		touched, err := find(t, dir).KeepUnpublished(ours)
		if staged := git(t, dir, "add", "--dry-run", "."); staged != "" || touched != nil || err != nil {
			t.Errorf("in %s: staged %q; touched %q, %v", repository, staged, touched, err)
		}
	}
}

func TestCommittedFileIsLeftToBePublished(t *testing.T) {
	r := withFiles(t, newRepo(t), files{"package.json": npm("")})
	git(t, r.Root, "add", ours)
	if touched, err := r.KeepUnpublished(ours); touched != nil || err != nil || r.excludes(ours) {
		t.Errorf("touched %q, %v; excluded: %v", touched, err, r.excludes(ours))
	}
}

func TestIgnoreFileThatLeadsOutOfTheProjectIsNotWritten(t *testing.T) {
	r := withFiles(t, newRepo(t), files{"package.json": npm("")})
	outside := filepath.Join(t.TempDir(), "shared-rules")
	write(t, outside, "mine\n")
	if runtime.GOOS == "windows" || os.Symlink(outside, filepath.Join(r.Root, ".npmignore")) != nil {
		t.Skip("needs symlinks")
	}
	if _, err := r.KeepUnpublished(ours); err == nil || readText(outside) != "mine" {
		t.Errorf("got %v, and the file holds %q", err, readText(outside))
	}
}

func TestExcludeKeepsWhatIsThereAndAddsOnce(t *testing.T) {
	r := newRepo(t)
	for _, name := range []string{r.excludeFile(), filepath.Join(r.Root, "ours"), filepath.Join(r.Root, "a b 日本")} {
		write(t, name, "mine")
	}
	for range 2 {
		must(t, r.Exclude("ours"))
	}
	data, _ := os.ReadFile(r.excludeFile())
	if dirty, err := r.Dirty(time.Minute); string(data) != "mine\n/ours\n" || err != nil || !slices.Equal(dirty, []string{"a b 日本"}) {
		t.Errorf("exclude is %q; dirty is %q, %v", data, dirty, err)
	}
}

func FuzzSecondKeepUnpublishedChangesNothing(f *testing.F) {
	names := []string{"package.json", "pyproject.toml", "MANIFEST.in", "Cargo.toml", "Dockerfile", "compose.yaml", ".gitignore", ".dockerignore"}
	for _, c := range packerCases {
		for name, text := range c.before {
			f.Add(uint8(max(slices.Index(names, name), 0)), text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		content := files{"package.json": npm(""), "Dockerfile": "COPY . ."}
		content[names[int(which)%len(names)]] = text
		r := withFiles(t, find(t, t.TempDir()), content)
		_, _ = r.KeepUnpublished(ours)
		if touched, _ := r.KeepUnpublished(ours); touched != nil {
			t.Errorf("touched %q again", touched)
		}
	})
}
