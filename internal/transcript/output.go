package transcript

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxErrorLines  = 8
	maxErrorLine   = 240
	maxVerdictLine = 100
)

// reportsFailure looks for what test runners, compilers and linters print when they fail.
func reportsFailure(output string) bool {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if hasAnyPrefix(line, "FAIL", "--- FAIL", "panic: ", "error: ", "error[", "npm ERR!", "npm error", "not ok ", "make: ***", "BUILD FAILED", "** BUILD FAILED") ||
			containsAny(line, ": error", " error TS", "test result: FAILED", ": undefined: ") || countsFailures(line) {
			return true
		}
	}
	return false
}

// countsFailures finds a tally such as "2 failed" or "Found 1 error".
func countsFailures(line string) bool {
	for _, noun := range []string{" failed", " failing", " failure", " error", " issues:"} {
		head, rest, found := strings.Cut(line, noun)
		if found && number(head[strings.LastIndexAny(head, " (")+1:]) > 0 &&
			(len(rest) < 2 || hasAnyPrefix(strings.TrimPrefix(rest, "s"), ",", ".", ";", ")", " (", " |", " in ")) {
			return true
		}
	}
	return false
}

// tellingLines picks from redacted output what a colleague would quote: the
// errors of a failure, or the tally of a success. Picking again changes nothing.
func tellingLines(output string, outcome Outcome) string {
	var lines []string
	seen := map[string]bool{}
	for line := range strings.Lines(withoutElement(output, "system-reminder")) {
		line = strings.TrimSpace(strings.TrimFunc(line, isDecoration))
		if !seen[line] && strings.ContainsFunc(line, unicode.IsLetter) && !hasAnyPrefix(line, "<persisted-output", "</persisted-output") {
			seen[line] = true
			lines = append(lines, line)
		}
	}
	if outcome != Failing {
		return verdict(lines)
	}
	scores := make([]int, len(lines))
	for i, line := range lines {
		scores[i] = errorScore(line)
		if i > 0 && scores[i] == 0 && errorScore(lines[i-1]) >= namesError {
			scores[i] = 1 // the detail often follows
		}
	}
	picked := pick(scores)
	kept := make([]string, len(picked))
	for i, n := range picked {
		if kept[i] = lines[n]; len(kept[i]) > maxErrorLine {
			kept[i] = prefix(kept[i], maxErrorLine-len("…")) + "…"
		}
	}
	return strings.Join(kept, "\n")
}

// pick returns the places of the best lines, in order. If none stands out, they are the last.
func pick(scores []int) []int {
	var places []int
	stark := len(scores) > maxErrorLines && slices.Max(scores) > 0
	for i, score := range scores {
		if !stark || score > 0 {
			places = append(places, i)
		}
	}
	if !stark {
		return places[max(0, len(places)-maxErrorLines):]
	}
	slices.SortStableFunc(places, func(a, b int) int { return scores[b] - scores[a] })
	places = places[:min(len(places), maxErrorLines)]
	slices.Sort(places)
	return places
}

const namesError = 3

func errorScore(line string) int {
	lower := strings.ToLower(prefix(line, maxErrorLine))
	switch {
	case hasAnyPrefix(lower, "ok ", "✓", "✔", "pass", "--- pass", "=== run", "hint:", "at ", "?", ">") || containsAny(line, " INFO ", " DEBUG ", " WARN "):
		return -1
	case reportsFailure(line) || hasAnyPrefix(lower, "fatal", "error", "conflict", "e  ", "×", "✗", "✖", "●") || containsAny(line, "Error:", "Exception:"):
		return namesError + 1
	case hasPosition(line):
		return namesError
	case containsAny(lower, "error", "fail", "cannot", "can't", "could not", "not found", "no such", "denied", "expected", "timed out", "エラー", "失敗"):
		return namesError - 1
	}
	return 0
}

// hasPosition reports whether a line begins like "main.go:12".
func hasPosition(line string) bool {
	file, rest, _ := strings.Cut(strings.TrimPrefix(line, "--> "), ":")
	return strings.Contains(file, ".") && !strings.Contains(file, " ") && number(rest) > 0
}

func verdict(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if len(line) <= maxVerdictLine && containsAny(line, " passed", " passing", " examples,", "0 issues") {
			return line
		}
	}
	return ""
}

func isDecoration(r rune) bool { return '─' <= r && r <= '▟' || unicode.IsSpace(r) }
