package conversation

import (
	"slices"
	"strings"
	"unicode"

	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

const (
	maxErrorLines = 8
	fewLines      = 4 // all are kept
	maxErrorLine  = 240
	maxTallyLine  = 100
	tallyWithin   = 2000 // bytes of the end
)

// reportsFailure looks for what test runners, compilers and linters print when they fail.
func reportsFailure(output string) bool {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if text.HasAnyPrefix(line, "FAIL", "--- FAIL", "panic: ", "error: ", "error[", "npm ERR!", "npm error", "not ok ", "make: ***", "BUILD FAILED", "** BUILD FAILED",
			"** TEST FAILED", "Build FAILED", "Failed to compile", "[ERROR] ", "[INFO] BUILD FAILURE", "ELIFECYCLE") ||
			strings.HasSuffix(line, " FAILED") ||
			text.ContainsAny(line, ": error", " error TS", "test result: FAILED", ": undefined: ") || countsFailures(line) || isDiagnostic(line) {
			return true
		}
	}
	return false
}

// reportsCrash looks for what is printed when any program dies, or cannot start.
func reportsCrash(output string) bool {
	for line := range strings.Lines(output) {
		if text.HasAnyPrefix(line, "Traceback (most recent call last)", "panic: ", "fatal: ", "Segmentation fault", "npm ERR!", "npm error",
			"error: failed to push") || strings.Contains(line, ": command not found") {
			return true
		}
	}
	return false
}

// isDiagnostic knows a compiler's "main.go:12:3: message".
func isDiagnostic(line string) bool {
	column := text.After(text.After(line, ":"), ":")
	return hasPosition(line) && logtext.Number(column) > 0 && strings.HasPrefix(text.After(column, ":"), " ") && !text.ContainsAny(line, "warning", "note:")
}

func mentionsError(output string) bool {
	for line := range strings.Lines(output) {
		if errorScore(strings.TrimSpace(line)) > 0 {
			return true
		}
	}
	return false
}

// countsFailures finds a tally such as "2 failed" or "Found 1 error".
func countsFailures(line string) bool {
	for _, noun := range []string{" failed", " failing", " failure", " error", " issues:"} {
		head, rest, found := strings.Cut(line, noun)
		if found && logtext.Number(head[strings.LastIndexAny(head, " (")+1:]) > 0 &&
			(len(rest) < 2 || text.HasAnyPrefix(strings.TrimPrefix(rest, "s"), ",", ".", ";", ")", " (", " |", " in ")) {
			return true
		}
	}
	return false
}

// errorLines picks from the redacted output of a failure what a colleague would quote.
func errorLines(output string) string {
	var lines []string
	seen := map[string]bool{}
	for line := range strings.Lines(logtext.WithoutElement(output, "system-reminder")) {
		line = strings.TrimSpace(strings.TrimFunc(line, isDecoration))
		if !seen[line] && strings.ContainsFunc(line, unicode.IsLetter) && !text.HasAnyPrefix(line, "<persisted-output", "</persisted-output") {
			seen[line] = true
			lines = append(lines, line)
		}
	}
	lines = worstLines(lines, maxErrorLines)
	for i, line := range lines {
		if len(line) > maxErrorLine {
			lines[i] = text.Prefix(line, maxErrorLine-len("…")) + "…"
		}
	}
	return strings.Join(lines, "\n")
}

// worstLines keeps at most n lines, in order. If none names an error, they are the last.
func worstLines(lines []string, n int) []string {
	scores := make([]int, len(lines))
	var places []int
	for i, line := range lines {
		if scores[i] = errorScore(line); scores[i] == 0 && i > 0 && scores[i-1] > 1 {
			scores[i] = 1 // the detail often follows
		}
		if scores[i] > 0 {
			places = append(places, i)
		}
	}
	if len(places) == 0 || len(lines) <= min(n, fewLines) && slices.Min(scores) >= 0 {
		return lines[max(0, len(lines)-n):]
	}
	slices.SortStableFunc(places, func(a, b int) int { return scores[b] - scores[a] })
	places = places[:min(len(places), n)]
	slices.Sort(places)
	worst := make([]string, len(places))
	for i, place := range places {
		worst[i] = lines[place]
	}
	return worst
}

const namesError = 3

func errorScore(line string) int {
	lower := strings.ToLower(text.Prefix(line, maxErrorLine))
	switch {
	case text.HasAnyPrefix(lower, "ok ", "✓", "✔", "pass", "--- pass", "=== run", "hint:", "at ", "?", ">") || text.ContainsAny(line, " INFO ", " DEBUG ", " WARN ", "\tpass\t"):
		return -1
	case line == "FAIL" || text.HasAnyPrefix(line, "FAIL\t", "make: ***", "npm ERR!", "npm error") || text.ContainsAny(lower, "exit status", "task failed"):
		return namesError - 1 // it only repeats that something failed
	case reportsFailure(line) || hasPosition(line) || text.HasAnyPrefix(lower, "fatal", "error", "conflict", "e  ", "×", "✗", "✖", "●") || text.ContainsAny(line, "Error:", "Exception:"):
		return namesError
	case text.ContainsAny(lower, "error", "fail", "cannot", "can't", "could not", "not found", "no such", "denied", "expected", "timed out", "エラー", "失敗"):
		return namesError - 1
	}
	return 0
}

// hasPosition reports whether a line begins like "main.go:12".
func hasPosition(line string) bool {
	file, rest, _ := strings.Cut(strings.TrimPrefix(line, "--> "), ":")
	return strings.Contains(file, ".") && !strings.Contains(file, " ") && logtext.Number(rest) > 0
}

// tally finds the line in which a check that passed sums itself up.
func tally(output string) string {
	for _, line := range slices.Backward(strings.Split(lastLines(output, tallyWithin), "\n")) {
		line = strings.TrimSpace(line)
		if len(line) <= maxTallyLine && text.ContainsAny(line, " passed", " passing", " examples,", "0 issues") {
			return line
		}
	}
	return ""
}

func isDecoration(r rune) bool { return '─' <= r && r <= '▟' || unicode.IsSpace(r) }

// lastLines returns the whole lines within the last n bytes. Part of a line could be part of a secret.
func lastLines(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return text.After(s[len(s)-n:], "\n")
}
