package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"takeover/internal/handoff"
	"takeover/internal/workspace"
)

// fillFromHandover fills request from the handover whose ID begins with id.
func (a *app) fillFromHandover(id string, request *handoff.SaveRequest) error {
	if id == "" {
		return errors.New("the handover's ID is empty")
	}
	p, err := a.openForSave(request)
	if err != nil {
		return err
	}
	item, err := p.Find(id)
	if err != nil {
		return err
	}
	request.Conversation, request.Summary = withBody(item).Body, cmp.Or(request.Summary, item.Title())
	return nil
}

// fillFromConversation fills request from the conversation that runs us, else the project's latest.
func (a *app) fillFromConversation(request *handoff.SaveRequest) error {
	p, err := a.openForSave(request)
	if err != nil {
		return err
	}
	if request.Conversation, err = p.Dialogue(); err != nil {
		return fmt.Errorf("%w; to save other text, pipe it in or use --file", err)
	}
	return nil
}

func (a *app) openForSave(request *handoff.SaveRequest) (*workspace.Workspace, error) {
	p, err := a.home().Open(".")
	if err == nil {
		request.FromProject = cmp.Or(request.FromProject, filepath.Base(p.Root))
	}
	return p, err
}
