package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"takeover/internal/handoff"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	// The targets over MCP come from conversation-handoff-mcp's times with 100 records,
	// on a machine where the empty Go program takes storeReferenceEmpty.
	storeReferenceEmpty = 1400 * time.Microsecond
	storeFirstReply     = 615 * time.Millisecond / 40
	storeList           = 3300 * time.Microsecond / 2
	storeResident       = 25 * mib
)

type storeSize struct {
	name       string
	bytes      int
	save, load time.Duration
}

var storeSizes = []storeSize{
	{"1 KiB", kib, 2400 * time.Microsecond, 1700 * time.Microsecond / 2},
	{"1 MiB", mib, 35 * time.Millisecond, 30 * time.Millisecond / 2},
}

func init() {
	addGroup("store",
		benchCase{"100 records", func(w *world) { storeCase(w, 100) }},
		benchCase{"10,000 records", func(w *world) { storeCase(w, 10000) }},
		benchCase{"1,000 records of 1 MiB", storeQueries},
	)
}

// storeCase keeps the store full, so that every save is of a new key and evicts.
func storeCase(w *world, records int) {
	w.env = append(w.env, "HANDOFF_MAX_COUNT="+strconv.Itoa(records))
	limits := handoff.Limits{Count: records, ConversationBytes: mib, SummaryBytes: kib, TitleLength: kib, KeyLength: kib}
	s := handoff.Open(filepath.Join(w.home, "state", "store"), limits, nil)
	for i := range records {
		_, err := s.Save(storeRequest(fmt.Sprint("seed-", i), storeText(kib)))
		w.must(err)
	}
	scale := float64(w.emptyTime().cpu) / float64(storeReferenceEmpty)
	scaled := func(target time.Duration) time.Duration { return time.Duration(scale * float64(target)) }
	listTarget := scaled(storeList)
	if records > 100 {
		listTarget = 0
	}
	storeOverMCP(w, scaled, listTarget)
	storeOverHTTP(w)
	storeFromTheShell(w)
}

// storeQueries uses phrases that no record has, so that none is spared by the limit on matches.
func storeQueries(w *world) {
	limits := handoff.Limits{ConversationBytes: mib, SummaryBytes: kib, TitleLength: kib, KeyLength: kib}
	s, text := handoff.Open(filepath.Join(w.home, "state", "store"), limits, nil), storeText(mib)
	for i := range 1000 {
		request := storeRequest(fmt.Sprint("seed-", i), text)
		request.NoRedact = true
		_, err := s.Save(request)
		w.must(err)
	}
	measureCommand(w, "store list --query", "no handoffs", "store", "list", "--query", "nowhere to be found")
	measureCommand(w, "store list --query, too short to skip any record", "no handoffs", "store", "list", "--query", "zq")
}

func storeText(size int) string {
	const end = "\nThe end."
	return strings.ToValidUTF8(prose(size, 1)[:size-len(end)], "") + end
}

func storeRequest(key, conversation string) handoff.SaveRequest {
	return handoff.SaveRequest{Key: key, Title: "Retry loop", Summary: "The retry loop gives up before the token is refreshed.", Conversation: conversation, FromAI: "claude"}
}

// storeClient makes each request ahead of time. The function returned sends it and reads the whole reply.
type storeClient interface {
	save(handoff.SaveRequest) func() string
	load(key string) func() string
	list() func() string
}

// storeTime returns the median time of the requests that next makes, whose replies must hold want.
func storeTime(w *world, want string, next func() func() string) time.Duration {
	var took []time.Duration
	for began := time.Now(); len(took) <= minRuns || len(took) <= maxRuns && time.Since(began) < w.budget; {
		send := next()
		start := time.Now()
		reply := send()
		took = append(took, time.Since(start))
		w.expect(reply, want)
	}
	return median(took[1:])
}

func storeRequests(w *world, name string, client storeClient, scaled func(time.Duration) time.Duration, listTarget time.Duration) {
	w.reportTime(name+" list", storeTime(w, "Retry loop", client.list), listTarget)
	saves, key := 0, ""
	for _, size := range storeSizes {
		text := storeText(size.bytes)
		w.reportTime(name+" save "+size.name, storeTime(w, "evicted", func() func() string {
			saves++
			key = fmt.Sprint(name, saves)
			return client.save(storeRequest(key, text))
		}), scaled(size.save))
		w.reportTime(name+" load "+size.name, storeTime(w, "The end.", func() func() string { return client.load(key) }), scaled(size.load))
	}
}

func storeOverMCP(w *world, scaled func(time.Duration) time.Duration, listTarget time.Duration) {
	var last *storeMCP
	w.reportTime("MCP first reply", storeTime(w, "The end.", func() func() string {
		last.close()
		return func() string {
			last = startStoreMCP(w)
			return last.load("seed-0")()
		}
	}), scaled(storeFirstReply))
	defer last.close()
	storeRequests(w, "MCP", last, scaled, listTarget)

	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", last.cmd.Process.Pid)); err == nil {
		_, line, _ := strings.Cut(string(status), "VmRSS:")
		var resident int64
		_, err := fmt.Sscan(line, &resident)
		w.must(err)
		w.reportMemory("MCP memory afterwards", resident*kib, storeResident)
	}
}

func storeOverHTTP(w *world) {
	server := startStoreHTTP(w)
	defer server.close()
	storeRequests(w, "HTTP", server, func(time.Duration) time.Duration { return 0 }, 0)
}

func storeFromTheShell(w *world) {
	saves, key := 0, ""
	for _, size := range storeSizes {
		text := storeText(size.bytes)
		w.measure(trial{
			label: "save " + size.name,
			prepare: func() *exec.Cmd {
				saves++
				key = fmt.Sprint("shell", saves)
				return withInput(w.command("save", key), text)
			},
			check: func(output string) { w.expect(output, "evicted") },
		})
		measureCommand(w, "load "+size.name, "The end.", "load", key)
	}
	measureCommand(w, "store list", key, "store", "list")
	measureCommand(w, "store list --query", "no handoffs", "store", "list", "--query", "nowhere to be found")
	measureCommand(w, "store stats", "Handoffs", "store", "stats")
	measureCommand(w, "store restore", "evicted", "store", "restore")
	storeChanges(w)
}

func storeChanges(w *world) {
	text := storeText(kib)
	for _, change := range [][]string{{"append", "a"}, {"comment", "a", "A note"}, {"merge", "a", "b", "--delete-sources"}, {"clear", "a"}} {
		w.measure(trial{
			label: "store " + change[0],
			prepare: func() *exec.Cmd {
				w.output(withInput(w.command("save", "a"), text))
				w.output(withInput(w.command("save", "b"), text))
				return withInput(w.command(append([]string{"store"}, change...)...), text)
			},
			check: func(output string) { w.expect(output, change[0]) },
		})
	}
}
