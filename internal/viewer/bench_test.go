package viewer

import (
	"fmt"
	"strings"
	"testing"
)

func benchmarkViews(b *testing.B, w world, size string, addresses map[string]string) {
	for name, address := range addresses {
		b.Run(name+"/"+size, func(b *testing.B) {
			view[struct{}](w, address) // the first search builds its index
			for b.Loop() {
				w.get(address)
			}
		})
	}
}

func BenchmarkManyConversations(b *testing.B) {
	for _, count := range []int{10, 100, 1000} {
		w := newWorld(b)
		for n := range count {
			w.converse(n, append([]string{fmt.Sprint("Fix fault ", n), "It is fixed."}, longTalk(4<<10)...)...)
			w.save(fmt.Sprint("key", n), "A short note")
		}
		p := w.project()
		w.must(p.ImportAll())
		threads := p.address("projects", "threads")
		benchmarkViews(b, w, fmt.Sprint(count), map[string]string{
			"open": "open", "projects": "projects", "threads": threads, "thread": view[list](w, threads).Rows[0].Show,
			"conversations": p.address("projects", "conversations"), "handoffs": "handoffs", "search": "search?q=fault+7",
		})
	}
}

func BenchmarkLongConversation(b *testing.B) {
	for _, size := range []int{50 << 10, 500 << 10, 5 << 20} {
		w := newWorld(b)
		w.converse(1, longTalk(size)...)
		w.save("long", strings.Join(longTalk(min(size, 900<<10)), "\n"))
		w.must(w.project().ImportAll())
		entry := view[list](w, w.project().address("projects", "conversations")).Rows[0].Show
		benchmarkViews(b, w, fmt.Sprint(size>>10, "KB"), map[string]string{
			"brief": entry, "conversation": view[document](w, entry).Tabs[1].Show, "handoff": "handoff/long",
		})
	}
}
