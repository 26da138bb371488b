package transcript_test

import (
	"strings"
	"testing"

	"takeover/internal/transcript"
)

// failing lists the failed commands that do more than look.
func failing(f *transcript.Facts) []string {
	var texts []string
	for _, c := range f.Commands {
		if c.Outcome == transcript.Failing && c.Role != transcript.Look {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

func TestWhatMendsAFailure(t *testing.T) {
	for _, test := range []struct {
		failed, passed string
		mended         bool
	}{
		{"go test ./...", "go test ./...", true},
		{"go test ./a 2>&1 | tail -5", "cd /p && CGO_ENABLED=0 timeout 60 go test -v ./a/", true},
		{"go test ./a -run TestX", "go test ./...", true},
		{"go test ./a -run TestX", "go test ./a ./b", true},
		{"go build ./core/adapters/x", "cd core && go build ./adapters/...", true},
		{"pytest tests/test_a.py::test_x", "uv run pytest tests", true},
		{"npm test", "npm run test", true},
		{"make lint && make test", "make test; make lint", true},
		{`git commit -m "one"`, `git add -A && git commit -m "two"`, true},
		{"git merge main", "git commit --no-edit", true},
		{"python gen.py", "python gen.py", true},
		{"go test ./...", "go test -race ./...", true},
		{"pnpm --filter api build", "pnpm build", true},
		{"go test -race ./...", "go test ./...", false},
		{"go test ./...", "go test -short ./...", false},
		{"cargo test", "cargo test --no-run", false},
		{"pytest", "pytest --collect-only", false},
		{"mvn test", "mvn test -Dtest=Cart", false},
		{"pnpm --filter api build", "pnpm --filter web build", false},
		{"make -C a", "make -C b", false},
		{"go test ./a", "go test ./b", false},
		{"go test ./...", "go test ./a", false},
		{"go test ./a", "go test ./a -run TestOther", false},
		{"go test ./a", "go vet ./a", false},
		{"make lint && make test", "make test", false},
		{"cd web && npm test", "cd api && npm test", false},
		{"python gen.py users", "python gen.py orders", false},
		{"npm test", `echo "npm test"`, false},
		{"npm test", "cat > run.sh <<'EOF'\nnpm test\nEOF", false},
		{"npm test", "git commit -m \"$(cat <<'EOF'\nSay \"it; npm test\nEOF\n)\"", false},
	} {
		f := factsOf(t, new(log).User("a").Bash(test.failed, 1, "error: no").Bash(test.passed, 0, ""))
		equal(t, test.failed+", then "+test.passed, len(failing(f)) == 0, test.mended)
	}
}

func TestTheShellKeepsItsFolder(t *testing.T) {
	l := new(log).User("a").Bash("cd web && npm test", 1, "FAIL").
		Line(`{"type":"assistant","cwd":"/p/api","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"npm test"}}]}}`).
		Line(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":""}]}}`)
	f := factsOf(t, l)
	equal(t, "commands", len(f.Commands), 2)
	equal(t, "failing", failing(f), list("cd web && npm test"))
}

func TestOutcomes(t *testing.T) {
	for _, test := range []struct {
		command string
		exit    int
		output  string
		want    transcript.Outcome
	}{
		{"grep -rn TODO src", 1, "", transcript.NoMatch},
		{"cat x | rg y", 1, "", transcript.NoMatch},
		{"make && grep y out", 1, "cc -o out out.c", transcript.NoMatch},
		{"make && grep y out", 1, "out.c:3:1: error: no", transcript.Failing},
		{"go test ./... | grep FAIL", 1, "", transcript.NoMatch},
		{"go test ./... | tail", 0, "--- FAIL: TestX\nFAIL", transcript.Failing},
		{"go vet ./... 2>&1 | head", 0, "a.go:3:1: unreachable code", transcript.Failing},
		{"pytest | tail -1", 0, "=== 2 failed, 9 passed in 1s ===", transcript.Failing},
		{"jest 2>&1 | tail", 0, "bash: jest: command not found", transcript.Failing},
		{"./gradlew test | tail", 0, "> Task :test FAILED", transcript.Failing},
		{"python train.py 2>&1 | tail", 0, "Traceback (most recent call last):\nKeyError: 'x'", transcript.Failing},
		{"git push 2>&1 | tail -1", 0, "error: failed to push some refs", transcript.Failing},
		{"./client | tail", 0, "error: no such user", transcript.Passed},
		{"docker logs api | tail", 0, "Traceback (most recent call last):", transcript.Passed},
		{"./client | grep y", 1, "error: no such user", transcript.Failing},
		{"cargo test | tail -1", 0, "test result: ok. 9 passed; 0 failed; 0 ignored", transcript.Passed},
		{"npm test | tail", 0, "✓ retries after 3 failed logins", transcript.Passed},
		{"npm test", 0, "error: expected, and logged", transcript.Passed},
		{"npm test", 0, "Command running in background with ID: b1. Output is being written", transcript.Unsettled},
	} {
		f := factsOf(t, new(log).User("a").Bash(test.command, test.exit, test.output))
		equal(t, test.command+" with "+test.output, f.Commands[0].Outcome, test.want)
	}
}

func TestFailureOutlivesManyOtherCommands(t *testing.T) {
	l := new(log).User("a").Bash("make test", 2, "")
	for i := range 200 {
		l.Bash("touch "+strings.Repeat("x", i+1), 0, "")
	}
	equal(t, "failing", failing(factsOf(t, l)), list("make test"))
}

func TestBackgroundCommandFailsLater(t *testing.T) {
	l := new(log).User("a").Bash("make test", 0, "Command running in background with ID: b1.").Reply("Started.").
		User("<task-notification><task-id>b1</task-id><status>failed</status><summary>failed with exit code 2</summary></task-notification>")
	f := factsOf(t, l)
	equal(t, "failing", failing(f), list("make test"))
	equal(t, "exit", f.Commands[0].Exit, 2)
}

func TestTellingLines(t *testing.T) {
	noise := strings.Repeat("ok  \tpkg/a\t0.1s\nINFO starting up\n", 300)
	output := noise + "\x1b[31m--- FAIL: TestAdd (0.00s)\x1b[0m\n    add_test.go:9: got -1, want 5\nFAIL\n" + noise
	command := factsOf(t, new(log).User("a").Bash("go test ./...", 1, output)).Commands[0]
	equal(t, "errors", command.Errors(2), "--- FAIL: TestAdd (0.00s)\nadd_test.go:9: got -1, want 5")
}

func TestCommits(t *testing.T) {
	l := new(log).User("a").
		Bash(`git commit -m "First"`, 0, "[main (root-commit) 1a2b3c4] First\n 1 file changed").
		Bash(`git commit -m "Refused by a hook"`, 1, "lint failed").
		Bash(`git commit -m "Typo"`, 0, "[main 2222222] Typo").
		Bash(`git commit --amend -m "Second"`, 0, "[main 3333333] Second").
		Bash(`git commit -q -m "Third"`, 0, "").
		Bash("git log", 0, "[main 4444444] Old")
	equal(t, "commits", each(factsOf(t, l).Commits, func(c transcript.Commit) string { return c.Hash + " " + c.Subject }),
		list("1a2b3c4 First", "3333333 Second", " Third"))
}
