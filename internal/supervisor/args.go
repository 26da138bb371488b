package supervisor

import (
	"slices"
	"strings"
)

type arity int

const (
	unknown arity = iota
	none
	one
	optional
	many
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
		return none
	case "--agent", "--agents", "--append-system-prompt", "--append-system-prompt-file", "--autocompact",
		"--debug-file", "--effort", "--environment", "--fallback-model", "--input-format", "--json-schema",
		"--max-budget-usd", "--model", "-n", "--name", "--output-format", "--permission-mode", "--permission-prompts",
		"--plugin-dir", "--plugin-url", "--prefill", "--remote-control-session-name-prefix", "--resume-session-at",
		"--session-id", "--setting-sources", "--settings", "--system-prompt", "--system-prompt-file",
		"--system-prompt-snapshot":
		return one
	case "--cloud", "-d", "--debug", "--from-pr", "--prompt-suggestions", "--remote-control", "-r", "--resume",
		"--teleport", "-w", "--worktree":
		return optional
	case "--add-dir", "--allowedTools", "--allowed-tools", "--betas", "--channels",
		"--dangerously-load-development-channels", "--disallowedTools", "--disallowed-tools", "--file",
		"--mcp-config", "--tools":
		return many
	}
	return unknown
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
			if arityOf(word[:2]) != none {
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
	case a == one:
		return min(1, len(rest))
	case a == many:
		return plain
	case a == none, plain == 0:
		return 0
	case a == unknown && len(rest) == 1 && strings.ContainsAny(rest[0], " \n"):
		return 0 // a closing sentence is likelier the prompt than the value of a newer flag
	}
	return 1
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// HasFlag reports whether Claude Code's arguments hold one of the flags.
func HasFlag(args []string, names ...string) bool {
	return slices.ContainsFunc(parseOptions(args), func(o option) bool { return slices.Contains(names, o.name) })
}

// relaunchArgs keeps the user's flags, except those that choose a session or
// fill the first prompt. Each bare --worktree makes another worktree, so it is
// given the name of the one in use, if that is known.
func relaunchArgs(args []string, resumeID, worktree string) (kept []string) {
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
