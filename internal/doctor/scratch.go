package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/safefile"
	"takeover/internal/text"
)

const (
	hookWait   = 15 * time.Second
	quoteUnits = 300
)

// Scratch is a project in which hooks can neither read nor use up anything of the user's.
type Scratch struct {
	Root, Project string
	Env           []string // of what runs in it; a later value wins
}

// NewScratch makes one, which the caller must Close.
func NewScratch() (*Scratch, error) {
	root, err := os.MkdirTemp("", "takeover-")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	s := &Scratch{Root: root, Project: filepath.Join(root, "project")}
	s.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "TAKEOVER_") || strings.HasPrefix(pair, "GIT_")
	})
	s.Env = append(s.Env, "TAKEOVER_HOME="+filepath.Join(root, "state"))
	for _, a := range agents.All() {
		s.Env = append(s.Env, a.Setup.HomeVariable()+"="+filepath.Join(root, "."+a.Name))
	}
	// Without a repository of its own, the project would belong to any that holds the temporary folder.
	return s, errors.Join(
		os.MkdirAll(filepath.Join(s.Project, ".git"), safefile.PrivateDir),
		s.WriteFile(".git/HEAD", "ref: refs/heads/main\n"),
	)
}

// Close deletes it.
func (s *Scratch) Close() { _ = os.RemoveAll(s.Root) }

// WriteFile puts a file into the project.
func (s *Scratch) WriteFile(name, content string) error {
	return os.WriteFile(filepath.Join(s.Project, name), []byte(content), safefile.PrivateFile)
}

// Run runs a program in the project, and returns its standard output.
func (s *Scratch) Run(input []byte, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), hookWait)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Project, s.Env, time.Second
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("no answer in %s", hookWait)
	case err != nil && stderr.Len() > 0:
		return "", fmt.Errorf("%w: %s", err, text.Clip(text.OneLine(stderr.String()), quoteUnits))
	}
	return string(out), err
}
