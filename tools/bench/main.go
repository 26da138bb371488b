// Bench times a takeover binary as whole processes, against the project's targets.
//
//	go run ./tools/bench [-run REGEXP] [-list] BINARY
//
// Each file that calls addGroup adds a group of cases. docs/benchmarks.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"syscall"
	"time"
)

// benchCase prepares a scratch world, and measures one or more things in it.
type benchCase struct {
	name string
	run  func(w *world)
}

var cases []benchCase

func addGroup(group string, members ...benchCase) {
	for _, c := range members {
		cases = append(cases, benchCase{group + "/" + c.name, c.run})
	}
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	if len(os.Args) > 2 && os.Args[1] == peakMode {
		return printPeakMemory(os.Args[2:])
	}
	filter := flag.String("run", "", "only the cases whose name matches this `regexp`")
	list := flag.Bool("list", false, "print the names of the cases, and run nothing")
	budget := flag.Duration("time", time.Second, "how long to repeat each measurement")
	flag.Parse()
	chosen, err := choose(*filter)
	if err != nil {
		return err
	}
	if *list {
		for _, c := range chosen {
			fmt.Println(c.name)
		}
		return nil
	}
	if flag.NArg() != 1 {
		return errors.New("give the takeover binary after the flags, or run make bench")
	}

	// On Ctrl-C the running case fails, and its gigabyte of files is still removed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := newLab(ctx, flag.Arg(0), *budget, &report{out: os.Stdout})
	if err != nil {
		return err
	}
	defer l.close()
	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	l.report.begin()
	failed := 0
	for i, c := range chosen {
		l.report.progress(fmt.Sprintf("[%d/%d] %s", i+1, len(chosen), c.name))
		if err := l.runCase(c); ctx.Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			failed++
			l.report.failure(c.name, err)
		}
	}
	l.report.end()
	if failed > 0 {
		return fmt.Errorf("%d of %d cases failed", failed, len(chosen))
	}
	return nil
}

func choose(filter string) (chosen []benchCase, err error) {
	pattern, err := regexp.Compile(filter)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		if pattern.MatchString(c.name) {
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no case matches %q; -list names them", filter)
	}
	return chosen, nil
}
