package viewer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"takeover/internal/handoff"
	"takeover/internal/testhome"
	"takeover/internal/workspace"
)

// world is a site with one project, outside git.
type world struct {
	*Site
	t testing.TB
}

func newWorld(t testing.TB) world {
	testhome.Set(t)
	settings, _ := handoff.ReadSettings()
	w := world{&Site{Store: handoff.Open(t.TempDir(), settings.Limits, nil), Token: "the-token"}, t}
	w.Home = func() *workspace.Home {
		home, err := workspace.OpenHome(os.Getenv, time.Now())
		w.must(err)
		return home
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	w.Dir = dir
	w.must(err)
	w.must(w.project().ImportAll())
	return w
}

func (w world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w world) project() project {
	found, err := w.Home().Open(w.Dir)
	w.must(err)
	return project{found}
}

func (w world) save(key, conversation string, tags ...string) {
	_, err := w.Store.Save(handoff.SaveRequest{Key: key, Title: key, Summary: "A summary", Conversation: conversation, Tags: tags})
	w.must(err)
}

// converse leaves the nth log of Claude Code, of prompts and replies in turn.
func (w world) converse(n int, turns ...string) {
	id := fmt.Sprintf("%08x-0000-4000-8000-000000000000", n)
	var log strings.Builder
	for i, said := range turns {
		message, parent := `{"role":"user","content":%s}`, "null"
		if i%2 == 1 {
			message = `{"role":"assistant","stop_reason":"end_turn","content":[{"type":"text","text":%s}]}`
		}
		if i > 0 {
			parent = fmt.Sprintf(`"%d-%d"`, n, i-1)
		}
		fmt.Fprintf(&log, `{"parentUuid":%s,"uuid":"%d-%d","type":%q,"sessionId":%q,"cwd":%s,"entrypoint":"cli","timestamp":%s,"message":%s}`+"\n",
			parent, n, i, []string{"user", "assistant"}[i%2], id, handoff.JSON(w.Dir), handoff.JSON(time.Now()), fmt.Sprintf(message, handoff.JSON(said)))
	}
	dir := filepath.Join(os.Getenv("CLAUDE_CONFIG_DIR"), "projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(w.Dir, "-"))
	w.must(os.MkdirAll(dir, 0o700))
	w.must(os.WriteFile(filepath.Join(dir, id+".jsonl"), []byte(log.String()), 0o600))
}

func (w world) get(address string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	w.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/"+address, nil))
	return reply
}

func view[T any](w world, address string) (answer T) {
	w.t.Helper()
	reply := w.get(address)
	if reply.Code != http.StatusOK {
		w.t.Fatalf("%s: %d %s", address, reply.Code, reply.Body)
	}
	w.must(json.Unmarshal(reply.Body.Bytes(), &answer))
	return answer
}

// longTalk is turns of about that many bytes in all, no two alike.
func longTalk(size int) (turns []string) {
	for i := 0; size > 0; i++ {
		reply := strings.Repeat(fmt.Sprintf("Step %d changes `cart.go`, because the **total** was wrong.\n\n", i), 30)
		turns, size = append(turns, fmt.Sprintf("What about step %d?", i), reply), size-len(reply)
	}
	return turns
}
