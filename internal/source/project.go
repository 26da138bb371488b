package source

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"takeover/internal/project"
	"takeover/internal/store"
	"takeover/internal/transcript"
)

// Entry fills request from the handover whose ID begins with id.
func Entry(id string, request *store.SaveRequest) error {
	if id == "" {
		return errors.New("the handover's ID is empty")
	}
	p, err := open(request)
	if err != nil {
		return err
	}
	item, err := p.Find(id)
	if err != nil {
		return err
	}
	request.Conversation, request.Summary = item.Body, cmp.Or(request.Summary, item.Title())
	return nil
}

// Current fills request from the conversation that runs us, else the project's latest.
func Current(request *store.SaveRequest) error {
	p, err := open(request)
	if err != nil {
		return err
	}
	if session := project.CurrentSession(); session != "" {
		request.Conversation, err = running(session)
		return err
	}
	path, err := transcript.Latest(p.Root)
	if errors.Is(err, transcript.ErrNoConversation) {
		return fmt.Errorf("no Claude Code conversation was started in %s; to save other text, pipe it in or use --file", p.Root)
	}
	if err == nil {
		request.Conversation, err = transcript.Conversation(path)
	}
	return err
}

// running waits for a new session's first lines, which Claude Code writes a
// moment late. No other conversation may stand in for it.
func running(session string) (conversation string, err error) {
	const patience, pause = 3 * time.Second, 50 * time.Millisecond
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pause) {
		if path, ok := transcript.Locate(session); ok {
			if conversation, err = transcript.Conversation(path); conversation != "" {
				return conversation, err
			}
		}
	}
	return "", cmp.Or(err, errors.New("this conversation has no transcript on disk; pipe the text in or use --file"))
}

func open(request *store.SaveRequest) (*project.Project, error) {
	p, err := project.Open(".")
	if err == nil {
		request.FromProject = cmp.Or(request.FromProject, filepath.Base(p.Root))
	}
	return p, err
}
