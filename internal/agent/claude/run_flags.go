package claude

import (
	"slices"
	"strings"
)

type arity int

const (
	takesUnknown arity = iota
	takesNone
	takesOne
	takesOptional
	takesMany
)

// arityOf mirrors `claude --help`, with some flags that it hides.
func arityOf(flag string) arity {
	switch flag {
	case "--allow-dangerously-skip-permissions", "--ax-screen-reader", "--bg", "--background", "--bare", "--brief",
		"--chrome", "-c", "--continue", "--dangerously-skip-permissions", "--desktop", "--disable-slash-commands",
		"--enable-auto-mode", "--exclude-dynamic-system-prompt-sections", "--fork-session", "--forward-subagent-text",
		"-h", "--help", "--ide", "--include-hook-events", "--include-partial-messages", "--init", "--maintenance",
		"--mcp-debug", "--no-chrome", "--no-session-persistence", "-p", "--print", "--replay-user-messages",
		"--restricted", "--safe-mode", "--strict-mcp-config", "--tmux", "--verbose", "-v", "--version":
		return takesNone
	case "--agent", "--agents", "--append-system-prompt", "--append-system-prompt-file", "--autocompact",
		"--debug-file", "--effort", "--environment", "--fallback-model", "--input-format", "--json-schema",
		"--max-budget-usd", "--model", "-n", "--name", "--output-format", "--permission-mode", "--permission-prompts",
		"--plugin-dir", "--plugin-url", "--prefill", "--remote-control-session-name-prefix", "--resume-session-at",
		"--session-id", "--setting-sources", "--settings", "--system-prompt", "--system-prompt-file",
		"--system-prompt-snapshot":
		return takesOne
	case "--cloud", "-d", "--debug", "--from-pr", "--prompt-suggestions", "--remote-control", "-r", "--resume",
		"--teleport", "-w", "--worktree":
		return takesOptional
	case "--add-dir", "--allowedTools", "--allowed-tools", "--betas", "--channels",
		"--dangerously-load-development-channels", "--disallowedTools", "--disallowed-tools", "--file",
		"--mcp-config", "--tools":
		return takesMany
	}
	return takesUnknown
}

// option is a flag with its values, as words of a command line.
type option struct {
	name  string
	words []string
}

// parseOptions reads args as Claude Code does, and leaves out the prompt.
func parseOptions(args []string) (options []option) {
	for len(args) > 0 && args[0] != "--" {
		word := args[0]
		if args = args[1:]; !isFlag(word) {
			continue
		}
		if word[1] != '-' && len(word) > 2 { // -cd is -c -d, and -nfix is -n fix
			if arityOf(word[:2]) != takesNone {
				options = append(options, option{word[:2], []string{word}})
				continue
			}
			word, args = word[:2], append([]string{"-" + word[2:]}, args...)
		}
		name, _, hasValue := strings.Cut(word, "=")
		count := 0
		if !hasValue {
			count = countValues(arityOf(name), args)
		}
		options = append(options, option{name, append([]string{word}, args[:count]...)})
		args = args[count:]
	}
	return options
}

func countValues(a arity, rest []string) int {
	plain := slices.IndexFunc(rest, isFlag)
	if plain < 0 {
		plain = len(rest)
	}
	switch {
	case a == takesOne:
		return min(1, len(rest))
	case a == takesMany:
		return plain
	case a == takesNone, plain == 0:
		return 0
	case a == takesUnknown && len(rest) == 1 && strings.ContainsAny(rest[0], " \n"):
		return 0 // a closing sentence is likelier the prompt than the value of a newer flag
	}
	return 1
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func hasFlag(args []string, names ...string) bool {
	return slices.ContainsFunc(parseOptions(args), func(o option) bool { return slices.Contains(names, o.name) })
}

// OpensInterface reports whether the client, given a terminal and args, shows its interface.
func OpensInterface(args []string) bool {
	return !hasFlag(args, "-p", "--print", "-v", "--version", "-h", "--help")
}

// HookTrouble says why a client started with args in dir will not run our hooks, if that can be told beforehand.
func HookTrouble(args []string, dir string) string {
	switch {
	case hasFlag(args, "--bare", "--safe-mode"):
		return "--bare and --safe-mode switch hooks off"
	case hasFlag(args, "--settings", "--plugin-dir", "--plugin-url"), setup{}.Active(dir):
		return ""
	}
	return "the hooks are not installed, or are disabled; run takeover install"
}

// RelaunchArgs keeps the user's flags, except those that choose a session or
// fill the first prompt. Each bare --worktree makes another worktree, so it is
// given the name of the one in use, if that is known.
func RelaunchArgs(args []string, resumeID, worktree string) (kept []string) {
	for _, o := range parseOptions(args) {
		switch o.name {
		case "-c", "--continue", "-r", "--resume", "--resume-session-at", "--session-id", "--fork-session",
			"--from-pr", "--teleport", "--prefill":
			continue
		case "-w", "--worktree":
			if worktree != "" && slices.Equal(o.words, []string{o.name}) {
				o.words = append(o.words, worktree)
			}
		}
		kept = append(kept, o.words...)
	}
	if resumeID != "" {
		kept = append(kept, "--resume", resumeID)
	}
	return kept
}
