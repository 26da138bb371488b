// Package memory tunes the heap for the two kinds of process that takeover is.
package memory

import (
	"runtime"
	"runtime/debug"
	"time"
)

const (
	// With the default of 100, collecting takes over half the time of loading a large handoff.
	gcPercent = 400
	idleAfter = time.Second
)

// ForBursts lets the heap grow while there is work, and gives it back to the
// system soon after the last call of worked.
func ForBursts() (worked func()) {
	debug.SetGCPercent(gcPercent)
	idle := time.AfterFunc(idleAfter, func() {
		runtime.GC() // pooled buffers outlive one collection
		debug.FreeOSMemory()
	})
	return func() { idle.Reset(idleAfter) }
}

// ForOneRead spares a short-lived process the collection that reading size
// bytes at once would set off, and that would find nothing to free.
func ForOneRead(size int64) {
	const firstCollection = 4 << 20 // at the default percentage
	if size > firstCollection/2 {
		debug.SetGCPercent(gcPercent)
	}
}
