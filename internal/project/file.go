package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/safefile"
)

// filePath returns the project's HANDOVER.md. A cloned repository could link
// that name to any file of the user's, so such a link is refused.
func (p *Project) filePath() (string, error) {
	path := handover.PathIn(p.Root)
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSymlink == 0 {
		return path, nil
	}
	target, _, err := safefile.Resolve(path)
	if err != nil || p.Holds(target) {
		return path, err
	}
	switch tracked, err := p.Tracks(filepath.Base(path)); {
	case err != nil:
		return "", fmt.Errorf("%s is a symlink out of the project, and git cannot say whether it came with the repository: %w", path, err)
	case tracked:
		return "", fmt.Errorf("%s is a symlink that git tracks and that leads out of the project, so it is not followed; remove it, or untrack it if it is yours", path)
	}
	return path, nil
}

// fileStamp changes whenever HANDOVER.md does. It is "" if there is no file, or
// if it is so new that another change could get the same time.
func (p *Project) fileStamp(now time.Time) string {
	info, err := os.Stat(handover.PathIn(p.Root))
	if err != nil {
		return ""
	}
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if now.Sub(info.ModTime()) < tick {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// readFile loads HANDOVER.md to look at. Writes are atomic, so that needs no lock.
func (p *Project) readFile() (*handover.File, error) {
	path, err := p.filePath()
	if err != nil {
		return nil, err
	}
	return handover.Load(path)
}

// lockFile loads HANDOVER.md to change.
func (p *Project) lockFile() (file *handover.File, unlock func(), err error) {
	path, err := p.filePath()
	if err != nil {
		return nil, nil, err
	}
	if unlock, err = handover.Lock(path, p.LockWait); err != nil {
		return nil, nil, err
	}
	if file, err = handover.Load(path); err != nil {
		unlock()
		return nil, nil, err
	}
	return file, unlock, nil
}

// editFile saves whatever edit adds to the change.
func (p *Project) editFile(edit func(*handover.File, *handover.Change) error) error {
	file, unlock, err := p.lockFile()
	if err != nil {
		return err
	}
	defer unlock()
	change := file.Change()
	if err := edit(file, change); err != nil {
		return err
	}
	return file.Save(change, safefile.Durable)
}

// Problems lists what is wrong with HANDOVER.md, each with its line.
func (p *Project) Problems() []string {
	file, err := p.readFile()
	if err != nil {
		return []string{err.Error()}
	}
	return problemsOf(file, slices.Collect(file.All()))
}

const maxProblems = 5

func problemsOf(file *handover.File, entries []handover.Entry) []string {
	problems := file.Damage()
	for _, entry := range entries {
		if entry.Problem != "" {
			problems = append(problems, entry.Problem)
		}
	}
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	for i, problem := range problems {
		problems[i] = file.Path + ": " + problem
	}
	return problems
}
