package cli

import (
	"fmt"
	"time"
)

const (
	progressAfter = 500 * time.Millisecond
	progressEvery = 250 * time.Millisecond
)

// showProgress says on a terminal what is taking long, until done is called.
func (a *app) showProgress(activity string) (done func()) {
	if !isTerminal(a.stderr) {
		return func() {}
	}
	stop, stopped, began := make(chan struct{}), make(chan struct{}), time.Now()
	go func() {
		defer close(stopped)
		for wait := progressAfter; ; wait = progressEvery {
			select {
			case <-time.After(wait):
				_, _ = fmt.Fprintf(a.stderr, "\r%s… %.1f s", activity, time.Since(began).Seconds())
			case <-stop:
				if wait == progressEvery {
					_, _ = fmt.Fprint(a.stderr, "\r\x1b[K")
				}
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}
