package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"takeover/internal/session"
	"takeover/internal/testhome"
)

func TestReportFollowsAConversationIntoItsJob(t *testing.T) {
	const client, killed, parked = 1, 1<<30 + 4, `{"status": "idle", "parkedJobId": "f95054cb"}`
	live := os.Getpid()
	for name, c := range map[string]struct {
		files map[int]string
		want  Report
	}{
		"no report":          {nil, Report{}},
		"half written":       {map[int]string{client: `{"pid": 1, "sta`}, Report{}},
		"dialog":             {map[int]string{client: `{"status": "waiting"}`}, Report{Phase: session.Waiting}},
		"background command": {map[int]string{client: `{"status": "shell"}`}, Report{Phase: session.Idle}},
		"job in sight":       {map[int]string{client: parked, live: `{"status": "busy", "jobId": "f95054cb"}`}, Report{session.Working, "f95054cb", live, false}},
		"job out of sight":   {map[int]string{client: parked, live: `{"status": "idle", "jobId": "f95054cb", "unwatched": true}`}, Report{session.Idle, "f95054cb", live, true}},
		"another's job":      {map[int]string{client: parked, live: `{"status": "busy", "jobId": "7616fa4a"}`}, Report{Job: "f95054cb", Hidden: true}},
		"killed job":         {map[int]string{client: parked, killed: `{"status": "busy", "jobId": "f95054cb"}`}, Report{Job: "f95054cb", Hidden: true}},
	} {
		t.Run(name, func(t *testing.T) {
			testhome.Set(t)
			dir, _ := Dir("sessions")
			if err := os.MkdirAll(dir, 0o700); err != nil {
				t.Fatal(err)
			}
			for pid, content := range c.files {
				if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(pid, ".json")), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got := ReportOf(client); got != c.want {
				t.Errorf("report = %+v, want %+v", got, c.want)
			}
		})
	}
}
