package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	minRuns = 5
	maxRuns = 51

	// peakMode is the first argument of this program when it only measures another.
	peakMode = "peak-memory-of"
)

// trial is a command to time over many runs. Only prepare and check are needed.
type trial struct {
	label   string              // added to the case's name
	prepare func() *exec.Cmd    // untimed; returns the command of one run
	check   func(output string) // untimed; ends the case unless the run did its work
	runs    int                 // if set, exactly so many and none to warm up: for what is slow, or can be done only once

	against   func() *exec.Cmd // the baseline, if not the empty Go program
	maxRatio  float64          // of CPU times
	maxCPU    time.Duration
	maxWall   time.Duration
	maxMemory int64 // bytes; measured only when set
}

// timing is the cost of one process and the children it waited for.
type timing struct{ cpu, wall time.Duration }

func (w *world) timeRun(cmd *exec.Cmd) (timing, string) {
	began := time.Now()
	output := w.output(cmd)
	wall := time.Since(began)
	return timing{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall}, output
}

// measure alternates the command with its baseline, so that both meet the same load, and reports medians.
// It returns the CPU time.
func (w *world) measure(t trial) time.Duration {
	baselineName := "empty"
	if t.against == nil {
		t.against = func() *exec.Cmd { return w.program(w.empty) }
	} else {
		baselineName = strings.Join(t.against().Args[:2], " ")
	}
	var cpu, wall, baseline []time.Duration
	for began := time.Now(); len(cpu) < t.runs || t.runs == 0 && w.goesOn(len(cpu), began); {
		cmd := t.prepare()
		base, _ := w.timeRun(t.against())
		cost, output := w.timeRun(cmd)
		t.check(output)
		cpu, wall, baseline = append(cpu, cost.cpu), append(wall, cost.wall), append(baseline, base.cpu)
	}
	if t.runs == 0 {
		cpu, wall, baseline = cpu[1:], wall[1:], baseline[1:] // the first run warms the caches
	}

	ratio := float64(median(cpu)) / float64(median(baseline))
	r := row{name: w.rowName(t.label), cpu: formatDuration(median(cpu)), wall: formatDuration(median(wall)), result: fmt.Sprintf("%.1f×", ratio)}
	if baselineName == "empty" {
		w.report.empties = append(w.report.empties, median(baseline))
	} else {
		r.result += " " + baselineName
	}
	if t.maxRatio > 0 {
		r.judge(fmt.Sprintf("%g×", t.maxRatio), ratio <= t.maxRatio)
	}
	if t.maxCPU > 0 {
		r.judge(formatDuration(t.maxCPU), median(cpu) <= t.maxCPU)
	}
	if t.maxWall > 0 {
		r.judge(formatDuration(t.maxWall)+" wall", median(wall) <= t.maxWall)
	}
	w.report.add(r)
	if t.maxMemory > 0 {
		w.reportMemory(strings.TrimPrefix(t.label+", peak memory", ", "), w.peakMemory(t), t.maxMemory)
	}
	return median(cpu)
}

func (w *world) goesOn(runs int, began time.Time) bool {
	return runs <= minRuns || runs <= maxRuns && time.Since(began) < w.budget
}

// peakMemory runs the command under a fresh copy of this program, because Linux
// starts a child's peak at its parent's, and this process grows large.
func (w *world) peakMemory(t trial) int64 {
	self, err := os.Executable()
	w.must(err)
	cmd := t.prepare()
	cmd.Path, cmd.Args = self, append([]string{self, peakMode}, cmd.Args...)
	output := w.output(cmd)
	lastLine := strings.LastIndexByte(output, '\n')
	t.check(output[:lastLine])
	peak, err := strconv.ParseInt(output[lastLine+1:], 10, 64)
	w.must(err)
	return peak
}

func printPeakMemory(args []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	peak, err := peakResident(cmd.ProcessState)
	if err == nil {
		fmt.Fprint(os.Stderr, "\n", peak)
	}
	return err
}

// emptyTime returns the median cost of the empty Go program now, for cases that time things themselves.
func (w *world) emptyTime() timing {
	var cpu, wall []time.Duration
	for range maxRuns {
		cost, _ := w.timeRun(w.program(w.empty))
		cpu, wall = append(cpu, cost.cpu), append(wall, cost.wall)
	}
	return timing{median(cpu), median(wall)}
}

// reportTime adds a wall time that the case took itself. A limit of 0 is no target.
func (w *world) reportTime(label string, took, limit time.Duration) {
	r := row{name: w.rowName(label), wall: formatDuration(took)}
	if limit > 0 {
		r.judge(formatDuration(limit)+" wall", took <= limit)
	}
	w.report.add(r)
}

func (w *world) reportMemory(label string, bytes, limit int64) {
	w.reportValue(label, float64(bytes)/mb, float64(limit)/mb, " MB")
}

// reportValue adds any other figure where less is better. A limit of 0 is no target.
func (w *world) reportValue(label string, value, limit float64, unit string) {
	r := row{name: w.rowName(label), result: fmt.Sprintf("%.1f%s", value, unit)}
	if limit > 0 {
		r.judge(fmt.Sprintf("%.3g%s", limit, unit), value <= limit)
	}
	w.report.add(r)
}

func (w *world) rowName(label string) string { return strings.TrimSuffix(w.name+": "+label, ": ") }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
