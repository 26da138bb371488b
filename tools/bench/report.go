package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// report prints a Markdown table, a row as soon as it is measured.
type report struct {
	out         io.Writer
	met, missed int
	empties     []time.Duration
	status      string
}

type row struct {
	name, cpu, wall, result, target, verdict string
}

const (
	met    = "met"
	missed = "MISSED"
)

// judge adds a target. A row meets its targets only if it meets them all.
func (r *row) judge(target string, ok bool) {
	r.target = strings.TrimPrefix(r.target+", ≤ "+target, ", ")
	if !ok {
		r.verdict = missed
	} else if r.verdict == "" {
		r.verdict = met
	}
}

func (p *report) begin() {
	p.add(row{"Case", "CPU", "Wall", "Result", "Target", ""})
	p.add(row{strings.Repeat("-", 60), "-------:", "-------:", "---------:", "--------------", "------"})
}

func (p *report) add(r row) {
	switch r.verdict {
	case met:
		p.met++
	case missed:
		p.missed++
	}
	p.print(fmt.Sprintf("| %-60s | %8s | %8s | %10s | %-14s | %-6s |\n", r.name, r.cpu, r.wall, r.result, r.target, r.verdict))
}

func (p *report) failure(name string, err error) {
	p.add(row{name: name, verdict: "FAILED"})
	p.progress("")
	fmt.Fprintf(os.Stderr, "bench: %s: %v\n", name, err)
}

func (p *report) end() {
	p.progress("")
	p.print(fmt.Sprintf("\nTargets: %d met, %d missed.\n", p.met, p.missed))
	if len(p.empties) > 0 {
		p.print(fmt.Sprintf("The empty Go program took %s of CPU time.\n", formatDuration(median(p.empties))))
	}
}

func (p *report) print(line string) {
	status := p.status
	p.progress("")
	_, _ = io.WriteString(p.out, line)
	p.progress(status)
}

// progress keeps a status line under the table, on a terminal.
func (p *report) progress(status string) {
	if p.status = status; term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprint(os.Stderr, "\r\x1b[K", status)
	}
}

func formatDuration(d time.Duration) string {
	switch ms := float64(d) / float64(time.Millisecond); {
	case ms < 10:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	default:
		return fmt.Sprintf("%.0f ms", ms)
	}
}
