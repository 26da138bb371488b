package brief

import (
	"testing"

	"takeover/internal/agent/claude"
	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/conversation"
)

// It goes through a log, so that the shell's syntax and a command's output are parsed too.
func FuzzAnyTurnGivesASoundBrief(f *testing.F) {
	f.Add("Fix the lexer. Never touch `vendor`.", "cd api && go test ./... 2>&1 | tail -5", "--- FAIL: TestLex\n  lex_test.go:9: got -1", "It fails because:\n\n1. **EOF** is lost.\n```go\nx\n```")
	f.Add("let's do 1", "git rm -q a.go; git commit -m \"$(cat <<'EOF'\nDrop a\nEOF\n)\"", "[main 4e1f9a2] Drop a", "原因は設定です。実際には違いました。")
	f.Add("<command-name>/goal</command-name>", "apply_patch <<'P'\n*** Begin Patch\n*** Add File: b.go\n*** End Patch\nP", "\x1b[31mTraceback", "| a | b |\n|---|---|\n| 🔴 | c |")
	f.Fuzz(func(t *testing.T, prompt, command, output, reply string) {
		log := new(claudetest.Log).User("Begin the work.").Bash(command, 0, output).Reply(reply).User(prompt).Bash(command, 1, output)
		record, err := conversation.Read(claude.New().Logs, log.File(t))
		if err != nil {
			t.Fatal(err)
		}
		digest := Automatic(record, Options{})
		for part, budget := range map[string]int{digest.First: BodyBudget, digest.Second: moreBudget} {
			if problem := breach(part, budget); problem != "" {
				t.Errorf("%s in\n%s", problem, part)
			}
		}
	})
}
