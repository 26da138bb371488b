//go:build e2e && linux

// Package rig runs the real Claude Code, Codex, Copilot and Gemini clients against scripted APIs.
//
// Main moves the tests into namespaces of their own: the network has only
// loopback, mounts are private, and every process dies with the run. New gives
// one test a scratch home, a git project and a Model to script.
//
// E2E_CLAUDE names a client to use in place of the pinned one from npm.
package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// The test binary runs three times over, and tells itself which time it is.
const (
	stageVariable = "E2E_STAGE"
	stageInit     = "init"
	stageTests    = "tests"
)

// Main prepares the programs, isolates the tests, runs them and returns their exit status.
func Main(m *testing.M) int {
	if filepath.Base(os.Args[0]) == "takeover" {
		return runStandIn()
	}
	var status int
	var err error
	switch os.Getenv(stageVariable) {
	case stageTests:
		if err = requireOnlyLoopback(); err == nil {
			status = m.Run()
		}
	case stageInit:
		status, err = runInit()
	default:
		status, err = runIsolated()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		return 1
	}
	return status
}

func runIsolated() (int, error) {
	scratch, err := os.MkdirTemp("", "e2e")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := prepare(scratch); err != nil {
		return 0, err
	}

	cmd := self(stageInit)
	cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID,
		Pdeathsig:  syscall.SIGKILL,
	}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	runtime.LockOSThread() // Pdeathsig follows the thread that forked
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("refusing to run without a private network: %w; run as root or allow user namespaces", err)
	}
	_ = cmd.Wait() // the status says it all
	return cmd.ProcessState.ExitCode(), nil
}

// runInit is process 1 of the new namespace. It reaps orphans, as a real
// system does: a killed client left as a zombie would look alive.
func runInit() (int, error) {
	if os.Getpid() != 1 {
		return 0, fmt.Errorf("%s is set outside the tests' namespace; unset it", stageVariable)
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return 0, fmt.Errorf("making mounts private: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return 0, fmt.Errorf("mounting /proc: %w", err)
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("raising loopback: %w", err)
	}
	tests := self(stageTests)
	if err := tests.Start(); err != nil {
		return 0, err
	}
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return 0, err
		}
		if pid == tests.Process.Pid {
			return status.ExitStatus(), nil
		}
	}
}

func self(stage string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), stageVariable+"="+stage)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func requireOnlyLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, each := range interfaces {
		// Some kernels put unusable tunnel devices, always down, in every namespace.
		if each.Flags&net.FlagLoopback == 0 && each.Flags&net.FlagUp != 0 {
			return fmt.Errorf("refusing to run: the network interface %s is up", each.Name)
		}
	}
	return nil
}
