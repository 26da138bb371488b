package source

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"takeover/internal/handoff"
	"takeover/internal/project"
	"takeover/internal/transcript"
)

// Entry fills request from the handover whose ID begins with id.
func Entry(id string, request *handoff.SaveRequest) error {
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
func Current(request *handoff.SaveRequest) error {
	p, err := open(request)
	if err != nil {
		return err
	}
	path, err := p.CurrentTranscript()
	if errors.Is(err, transcript.ErrNoConversation) { // its advice is for capture
		err = fmt.Errorf("%w was found in %s", transcript.ErrNoConversation, p.Root)
	}
	if err != nil {
		return fmt.Errorf("%w; to save other text, pipe it in or use --file", err)
	}
	request.Conversation, err = transcript.Conversation(path)
	return err
}

func open(request *handoff.SaveRequest) (*project.Project, error) {
	p, err := project.Open(".")
	if err == nil {
		request.FromProject = cmp.Or(request.FromProject, filepath.Base(p.Root))
	}
	return p, err
}
