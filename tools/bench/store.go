package main

import (
	"fmt"
	"net/http"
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
	s := handoff.Open(filepath.Join(w.stateDir(), "store"), limits, nil)
	for i := range records {
		_, err := s.Save(storeRequest(fmt.Sprint("seed-", i), prose(kib, uint64(i))+"The end."))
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
	s, text := handoff.Open(filepath.Join(w.stateDir(), "store"), limits, nil), storeText(mib)
	for i := range 1000 {
		request := storeRequest(fmt.Sprint("seed-", i), text)
		request.NoRedact = true
		_, err := s.Save(request)
		w.must(err)
	}
	measureQuery(w, "store list --query", "no handoffs", "store", "list", "--query", "nowhere to be found")
	measureQuery(w, "store list --query, two letters", "no handoffs", "store", "list", "--query", "zq")
}

func storeText(size int) string {
	const end = "\nThe end."
	return strings.ToValidUTF8(prose(size, 1)[:size-len(end)], "") + end
}

func storeRequest(key, conversation string) handoff.SaveRequest {
	return handoff.SaveRequest{Key: key, Title: "Retry loop", Summary: "The retry loop gives up before the token is refreshed.", Conversation: conversation, FromAI: "claude"}
}

// storeClient is the store's three main calls, by one transport.
type storeClient struct {
	server
	name string
	save func(handoff.SaveRequest) request
	load func(key string) request
	list func() request
}

func (c storeClient) measureAll(scaled func(time.Duration) time.Duration, listTarget time.Duration) {
	c.measure(c.name+" list", "Retry loop", listTarget, c.list)
	saves, key := 0, ""
	for _, size := range storeSizes {
		text := storeText(size.bytes)
		c.measure(c.name+" save "+size.name, "evicted", scaled(size.save), func() request {
			saves++
			key = fmt.Sprint(c.name, saves)
			return c.save(storeRequest(key, text))
		})
		c.measure(c.name+" load "+size.name, "The end.", scaled(size.load), func() request { return c.load(key) })
	}
}

func storeOverMCP(w *world, scaled func(time.Duration) time.Duration, listTarget time.Duration) {
	var took []time.Duration
	for w.goesOn(len(took), time.Time{}) {
		began := time.Now()
		m := w.startMCP()
		reply := m.tool("handoff_load", `{"key":"seed-0"}`)()
		took = append(took, time.Since(began))
		m.close()
		w.expect(reply, "The end.")
	}
	w.reportTime("MCP first reply", median(took), scaled(storeFirstReply))

	m := w.startMCP()
	defer m.close()
	storeClient{
		m.server, "MCP",
		func(r handoff.SaveRequest) request { return m.tool("handoff_save", w.encode(r)) },
		func(key string) request { return m.tool("handoff_load", `{"key":"`+key+`"}`) },
		func() request { return m.tool("handoff_list", "{}") },
	}.measureAll(scaled, listTarget)
	if resident := m.resident(); resident > 0 {
		w.reportMemory("MCP memory afterwards", resident, storeResident)
	}
}

func storeOverHTTP(w *world) {
	h := w.startHTTP()
	defer h.close()
	load := func(key string) request { return h.request(http.MethodGet, "/handoff/"+key, "") }
	storeClient{
		h.server, "HTTP",
		func(r handoff.SaveRequest) request { return h.request(http.MethodPost, "/handoff", w.encode(r)) },
		load,
		func() request { return h.request(http.MethodGet, "/handoff", "") },
	}.measureAll(func(time.Duration) time.Duration { return 0 }, 0)
	w.output(withInput(w.command("save", "large"), storeText(mib)))
	h.measureView("handoffs", "handoffs", "large")
	h.measureView("a handoff of 1 MiB", "handoff/large", "internal/part")
	h.measureView("trash", "trash", "Retry loop")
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
	measureQuery(w, "store list --query", "no handoffs", "store", "list", "--query", "nowhere to be found")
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
