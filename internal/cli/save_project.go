package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"takeover/internal/handoff"
	"takeover/internal/project"
	"takeover/internal/transcript"
)

// fillFromHandover fills request from the handover whose ID begins with id.
func fillFromHandover(id string, request *handoff.SaveRequest) error {
	if id == "" {
		return errors.New("the handover's ID is empty")
	}
	p, err := openForSave(request)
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

// fillFromConversation fills request from the conversation that runs us, else the project's latest.
func fillFromConversation(request *handoff.SaveRequest) error {
	p, err := openForSave(request)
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

func openForSave(request *handoff.SaveRequest) (*project.Project, error) {
	p, err := project.Open(".")
	if err == nil {
		request.FromProject = cmp.Or(request.FromProject, filepath.Base(p.Root))
	}
	return p, err
}
