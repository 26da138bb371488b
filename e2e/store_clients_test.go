//go:build e2e && linux

package e2e

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"takeover/e2e/rig"
)

var storeSDK = rig.NPM("@modelcontextprotocol/sdk@1.29.0")

func TestStoreThroughClaudeCode(t *testing.T) {
	w := rig.New(t)
	w.Output(w.Command(rig.Client(), "mcp", "add", "--scope", "user", "takeover", "--", rig.Binary(), "mcp"))
	allow := []string{"--allowedTools", "mcp__takeover"}

	w.Model.Queue(rig.Call("mcp__takeover__handoff_save", "key", "login", "summary", "The login bug", "conversation", "## User\nクッキーが切れる\n"))
	rig.Contains(t, "the result of save", w.Headless("Save it.", allow...).Latest, "Saved", "login")
	rig.Contains(t, "the store", w.Takeover("load", "--raw", "login"), "## User\nクッキーが切れる\n")

	w.Model.Queue(rig.Call("mcp__takeover__handoff_load", "key", "login"))
	loaded := w.Headless("Load it.", allow...).Latest
	rig.Contains(t, "the result of load", loaded, "<<<takeover handoff", "<<<end handoff")
	if n := strings.Count(loaded, "クッキーが切れる"); n != 1 {
		t.Errorf("the model got the conversation %d times:\n%s", n, loaded)
	}

	w.Model.Queue(rig.Call("mcp__takeover__handoff_list"))
	rig.Contains(t, "the result of list", w.Headless("List them.", allow...).Latest, "The login bug")
	w.Model.Queue(rig.Call("mcp__takeover__handoff_load", "key", "absent"))
	rig.Contains(t, "the failed load", w.Headless("Load another.", allow...).Body, `"is_error":true`, "no handoff has the key")

	for lines, want := range map[int]string{6000: "The very end.", 10000: "load it again with max_messages"} {
		w.WriteFile("long.md", strings.Repeat("A line of a long conversation.\n", lines)+"The very end.\n")
		w.Takeover("save", "long", "--file", "long.md")
		w.Model.Queue(rig.Call("mcp__takeover__handoff_load", "key", "long"))
		rig.Contains(t, "a long handoff", w.Headless("Load the long one.", allow...).Latest, want)
	}
}

func TestStoreSavesTheCurrentConversation(t *testing.T) {
	w := rig.New(t)
	save := rig.Binary() + " save "
	for key, command := range map[string]string{
		"plain":    save + "plain",
		"piped":    save + "piped | cat",
		"later":    "true | cat; " + save + "later",
		"heredoc":  "cat <<'END'\ntext\nEND\n" + save + "heredoc",
		"redirect": "cat < README.md; " + save + "redirect",
	} {
		w.Model.Queue(rig.Call("Bash", "command", command))
		result := w.Headless("Remember the word "+key+"-fish.", "--allowedTools", "Bash").Latest
		rig.Contains(t, "the result of "+command, result, "saved "+key)
		rig.Contains(t, "the handoff", rig.Run(w.Command(rig.Binary(), "load", key)).Stdout, "## User", key+"-fish", "(project)")
	}

	w.Model.Queue(rig.Call("Bash", "command", "false | "+save+"plain"))
	rig.Contains(t, "the result", w.Headless("Save nothing.", "--allowedTools", "Bash").Latest, "standard input is empty")

	written := w.Command(rig.Binary(), "write", "--json")
	written.Stdin = strings.NewReader("# Session Handover\n\n## Session Summary\n- Mend the nets.\n")
	w.Takeover("save", "entry", "--entry", gjson.Get(w.Output(written), "id").Str)
	rig.Contains(t, "the saved entry", w.Takeover("load", "entry"), "# Handoff: Mend the nets", "## Session Summary")

	terminal := w.Terminal(rig.Binary(), "save", "by-hand")
	terminal.WaitFor("saved by-hand")
	rig.Contains(t, "the latest conversation", w.Takeover("load", "--raw", "by-hand"), "Save nothing.")
}

// storeScript runs a script of testdata/store, which imports from the given node_modules folders.
func storeScript(t *testing.T, w *rig.World, name string, modules []string, args ...string) {
	t.Helper()
	cmd := w.Command("node", append([]string{filepath.Join(rig.Checkout(), "e2e", "testdata", "store", name), rig.Binary()}, args...)...)
	cmd.Env = append(cmd.Env, "NODE_PATH="+strings.Join(modules, ":"))
	rig.Contains(t, "the script's output", w.Output(cmd), "finished")
}

func TestStoreThroughTheTypeScriptSDK(t *testing.T) {
	storeScript(t, rig.New(t), "sdk.cjs", []string{storeSDK})
}

func TestStoreServerDropsASlowClient(t *testing.T) {
	w := rig.New(t)
	terminal := w.Terminal(rig.Binary(), "serve", "--port", "1400")
	terminal.WaitFor("/viewer#token=")
	conn, err := net.Dial("tcp", "127.0.0.1:1400")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(rig.Patience))
	_, _ = io.WriteString(conn, "GET / HTTP/1.1\r\n")
	if _, err := io.ReadAll(conn); err != nil {
		t.Errorf("the connection was kept: %v", err)
	}
}

func TestStoreOnAFullOrReadOnlyDisk(t *testing.T) {
	w := rig.New(t)
	mount := func(flags uintptr) {
		if err := unix.Mount("tmpfs", w.StateDir, "tmpfs", flags, "size=256k"); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.MkdirAll(w.StateDir, 0o700)
	mount(0)
	t.Cleanup(func() { _ = unix.Unmount(w.StateDir, 0) })
	w.WriteFile("old.md", "the old text")
	w.WriteFile("new.md", strings.Repeat("the new text\n", 5000))
	w.Takeover("save", "a", "--file", "old.md")
	w.Takeover("save", "b", "--file", "new.md")
	filler := filepath.Join(w.StateDir, "filler")
	if err := os.WriteFile(filler, make([]byte, 256<<10), 0o600); err == nil {
		t.Fatal("the disk did not fill")
	}

	refuses := func(cause string) {
		for _, args := range [][]string{
			{"save", "a", "--file", "new.md"}, {"save", "c", "--file", "new.md"},
			{"store", "append", "a", "--file", "new.md"}, {"store", "merge", "a", "b", "--delete-sources"},
		} {
			if result := rig.Run(w.Command(rig.Binary(), args...)); result.Status != 1 || !strings.Contains(result.Stderr, cause) {
				t.Errorf("%v: %+v", args, result)
			}
		}
		rig.Contains(t, "the old record", w.Takeover("load", "--raw", "a"), "the old text")
		rig.Contains(t, "the list", w.Takeover("store", "list"), "\na ", "\nb ")
		rig.Contains(t, "the trash", w.Takeover("store", "restore", "--json"), "[]")
	}
	refuses("no space left on device")
	mount(unix.MS_REMOUNT | unix.MS_RDONLY)
	refuses("read-only file system")
	mount(unix.MS_REMOUNT)

	w.Takeover("store", "clear", "b", "--purge") // making room needs none
	w.Takeover("save", "c", "--file", "old.md")
	rig.Contains(t, "the stats", w.Takeover("store", "stats"), "Handoffs  2\n")
}
