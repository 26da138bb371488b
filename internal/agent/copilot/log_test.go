package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"takeover/internal/conversation"
	ct "takeover/internal/conversation/conversationtest"
)

func TestRecordedLog(t *testing.T) {
	path := filepath.Join("testdata", "headless.jsonl")
	record := ct.Read(t, logs{}, path)
	ct.Expect(t, ct.Told(record)[:7], "prompt Fix add() in calc.py.", "tasks [pending Fix add] [pending Add sub]",
		"command failed sh test.sh Traceback (most recent call last):\nFile \"<string>\", line 1, in <module>\nAssertionError",
		"edit /home/user/project/calc.py", "command sh test.sh", "reply add() is fixed and the test passes.", "prompt Now add sub().")
	if tail, err := (logs{}).Tail(path); err != nil || tail.Failure != "rate_limit" || record.Ending != conversation.Limited || record.Branch != "main" {
		t.Errorf("got %+v, %v and %+v", tail, err, record.Header)
	}
	log, _ := os.ReadFile(path) // it was just read
	ct.AddsUp(t, logs{}, string(log), 701)
}

func TestTodosFromSQL(t *testing.T) {
	for sql, want := range map[string]string{
		"insert into todos (title, id) values ('It''s; (ok)', 'a'), ('B', 'b');": "{false [{a {It's; (ok)  }} {b {B  }}]}",
		"UPDATE todos SET status = 'done' WHERE id IN ('a', 'b')":                "{false [{a {  completed}} {b {  completed}}]}",
		"DELETE FROM todos":                "{true []}",
		"SELECT * FROM todos WHERE id='a'": "{false []}",
	} {
		ct.Expect(t, []string{fmt.Sprint(todoChange(sql))}, want)
	}
}
