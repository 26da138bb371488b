package conversation

import (
	"slices"
	"strings"

	"takeover/internal/text"
)

// withoutWrappers drops variables, keywords and launchers from before a program's name.
func withoutWrappers(words []string) []string {
	for len(words) > 0 {
		switch first := words[0]; first {
		case "time", "sudo", "env", "nice", "nohup", "exec", "npx", "bunx", "uvx", "timeout", "do", "then", "else", "if", "!", "{":
			words = words[1:]
		case "uv", "poetry", "pipenv", "bundle", "python", "python3", "pnpm":
			if len(words) < 3 || words[1] != "-m" && words[1] != "exec" && (words[1] != "run" || first == "pnpm") {
				return words
			}
			words = words[2:]
		default:
			if !strings.Contains(first, "=") && first != "" && first[0] != '-' && (first[0] < '0' || first[0] > '9') {
				return words
			}
			words = words[1:]
		}
	}
	return nil
}

// verbOf splits a command into its program, with any subcommand, and the rest.
func verbOf(words []string) (verb string, args []string) {
	verb, args = strings.TrimSuffix(baseName(words[0]), ".exe"), words[1:]
	depth := 0
	switch verb {
	case "git", "go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "make", "mise", "just", "task", "docker", "kubectl",
		"dotnet", "swift", "mvn", "gradle", "gradlew", "mix", "rake", "flutter", "terraform", "ruff", "biome", "takeover",
		"bash", "sh", "node", "python", "python3":
		depth = 1
	case "gh":
		depth = 2
	}
	for depth > 0 && len(args) > 0 {
		switch word := args[0]; {
		case (word == "-C" || word == "--prefix" || word == "--filter" || word == "-c" && verb == "git") && len(args) > 1:
			args = args[1:]
		case word == "-c" || word == "-e" || word == "-":
			return verb, args // a script follows
		case word == "run" && verb != "go" && verb != "cargo" && verb != "gh" && verb != "docker", strings.HasPrefix(word, "-"):
		default:
			verb += " " + baseName(word)
			depth--
		}
		args = args[1:]
	}
	return verb, args
}

func roleOf(verb string, args []string) Role {
	switch verb {
	case "sed":
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-i") }) {
			return Acts
		}
		return Looks
	case "ls", "cat", "head", "tail", "grep", "egrep", "rg", "ag", "find", "fd", "wc", "pwd", "echo", "printf", "which",
		"type", "command", "cd", "tree", "stat", "file", "diff", "cmp", "sort", "uniq", "cut", "tr", "awk", "jq", "nl",
		"sleep", "true", "false", "test", "[", "[[", "ps", "pgrep", "lsof", "date", "du", "df", "export", "set", "source", ".",
		"for", "while", "until", "done", "fi", "}", "xargs", "tee", "printenv", "whoami", "uname", "man", "wait", "exit",
		"Get-Content", "Get-ChildItem", "Select-String", "Select-Object", "Set-Location", "Write-Host", "Write-Output", "Test-Path",
		"go version", "go doc", "go env", "go list", "takeover show", "takeover search", "takeover list", "takeover status",
		"git status", "git log", "git diff", "git show", "git branch", "git rev-parse", "git remote", "git grep", "git blame",
		"git ls-files", "git ls-tree", "git check-ignore", "git merge-base", "git rev-list", "git add", "git fetch",
		"git ls-remote", "git reflog", "git describe", "docker ps", "docker logs", "kubectl get", "kubectl logs", "kubectl describe", "journalctl":
		return Looks
	case "make", "pytest", "jest", "vitest", "mocha", "rspec", "tsc", "mypy", "pyright", "tox", "rubocop", "phpunit",
		"ctest", "ninja", "xcodebuild", "go vet", "cargo clippy", "mvn verify", "mvn package", "gh pr checks", "playwright":
		return Checks
	}
	switch {
	case text.HasAnyPrefix(verb, "gh ") && text.ContainsAny(verb, " view", " list", " diff", " status"),
		text.HasAnyPrefix(verb, "gh api") && !slices.ContainsFunc(args, func(arg string) bool { return text.HasAnyPrefix(arg, "-X", "-f", "-F", "--method") }),
		slices.Contains(args, "--version"), slices.Contains(args, "--help"):
		return Looks
	case !text.HasAnyPrefix(verb, "git ", "gh ") && text.ContainsAny(verb, "test", "lint", "check", "build", "compile", "verify"):
		return Checks
	}
	return Acts
}

// asksQuestion knows the programs whose exit status 1 is an answer.
func asksQuestion(words []string) bool {
	switch baseName(words[0]) {
	case "grep", "egrep", "rg", "ag", "pgrep", "pkill", "lsof", "which", "command", "diff", "cmp", "test", "[", "[[":
		return true
	case "git", "xargs":
		return slices.Contains(words, "grep") || slices.Contains(words, "check-ignore")
	}
	return false
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
