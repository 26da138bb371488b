package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// lab is what all cases share.
type lab struct {
	ctx    context.Context
	dir    string
	binary string // takeover
	empty  string // the empty Go program
	budget time.Duration
	report *report

	usualBuild time.Duration // the first search's CPU time for each conversation, at the usual size
}

func newLab(ctx context.Context, binary string, budget time.Duration, r *report) (*lab, error) {
	dir, err := os.MkdirTemp("", "takeover-bench-")
	if err != nil {
		return nil, err
	}
	l := &lab{ctx: ctx, dir: dir, binary: filepath.Join(dir, "bin", filepath.Base(binary)), empty: filepath.Join(dir, "empty.exe"), budget: budget, report: r}
	if err := errors.Join(install(binary, l.binary), l.buildEmpty()); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lab) close() { _ = os.RemoveAll(l.dir) }

// buildEmpty uses the Makefile's flags.
func (l *lab) buildEmpty() error {
	source := filepath.Join(l.dir, "empty.go")
	if err := os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return err
	}
	build := exec.CommandContext(l.ctx, "go", "build", "-trimpath", "-ldflags", "-s -w", "-o", l.empty, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the empty program: %w: %s", err, output)
	}
	return install(l.empty, l.empty)
}

// install copies a program, as an installer does. On Linux the file that the linker
// wrote is cached in smaller pieces, and a large one then takes longer to start.
func install(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(to), os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, program, 0o700))
}

// abort is how world.fail leaves a case.
type abort struct{ error }

func (l *lab) runCase(c benchCase) (err error) {
	w := &world{lab: l, name: c.name, dir: filepath.Join(l.dir, "world")}
	defer func() {
		_ = os.RemoveAll(w.dir)
		switch cause := recover().(type) {
		case nil:
		case abort:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	w.create()
	c.run(w)
	return nil
}
