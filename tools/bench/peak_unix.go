//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakResident(state *os.ProcessState) (bytes int64, err error) {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak, nil
	}
	return peak << 10, nil
}
