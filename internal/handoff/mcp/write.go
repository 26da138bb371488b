package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"takeover/internal/handoff"
	"takeover/internal/text"
)

// undo words the way back for what went to the trash. No command reaches a private store.
func (s *Server) undo(what string) string {
	if s.Settings.Server == handoff.PrivateServer {
		return ""
	}
	return handoff.Undo(what)
}

func (s *Server) confirm(receipt handoff.Receipt, format string, args ...any) *result {
	lines := []string{fmt.Sprintf(format, args...)}
	for _, note := range receipt.Notes(s.undo) {
		lines = append(lines, "Note: "+note)
	}
	return say(lines...)
}

// handBack returns content with the error, when the store is at fault, so that it can be kept some other way.
func handBack(err error, content string) (*result, error) {
	if _, refused := errors.AsType[*handoff.Refusal](err); refused {
		return nil, err
	}
	return say("Error: "+err.Error(), "", "Offer the user this content, so that it is not lost:", "", content), err
}

func (s *Server) save(c call) (*result, error) {
	var request struct {
		handoff.SaveRequest
		Format string `json:"format"` // only steers the model
	}
	request.FromAI = "claude"
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"", "structured", "verbatim"}, request.Format) {
		return nil, handoff.Invalid("format", "the format is %.40q; use structured or verbatim", request.Format)
	}
	request.NoRedact = s.Settings.NoRedact // the user's choice, never the model's
	request.FillKeyAndTitle()
	var receipt handoff.Receipt
	err := c.withProgress("Saving", func() (err error) {
		receipt, err = c.store.Save(request.SaveRequest)
		return err
	})
	if err != nil {
		return handBack(err, fmt.Sprintf("Key: %s\nTitle: %s\nSummary: %s\n\n%s", request.Key, request.Title, request.Summary, request.Conversation))
	}
	return s.confirm(receipt, "Saved %q (key: %s). Load it anywhere with handoff_load(%[2]q).", receipt.Title, receipt.Key), nil
}

func (s *Server) append(c call) (*result, error) {
	var request handoff.AppendRequest
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	request.NoRedact = s.Settings.NoRedact
	receipt, err := c.store.Append(request)
	if err != nil {
		return handBack(err, request.Chunk)
	}
	return s.confirm(receipt, "Appended to %s, which now has %s.", request.Key, handoff.FormatBytes(receipt.ConversationBytes)), nil
}

func (s *Server) merge(c call) (*result, error) {
	request := handoff.MergeRequest{Strategy: handoff.Chronological}
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	request.NoRedact = s.Settings.NoRedact
	var receipt handoff.Receipt
	err := c.withProgress("Merging", func() (err error) {
		receipt, err = c.store.Merge(request)
		return err
	})
	if err != nil {
		return nil, err
	}
	sources := "kept"
	if request.DeleteSources {
		sources = "cleared"
	}
	return s.confirm(receipt, "Merged %d handoffs, which were %s (key: %s). Load it anywhere with handoff_load(%[3]q).", len(request.Keys), sources, receipt.Key), nil
}

func (s *Server) addComment(c call) (*result, error) {
	var request handoff.CommentRequest
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	request.NoRedact = s.Settings.NoRedact
	receipt, err := c.store.AddComment(request)
	if err != nil {
		return nil, err
	}
	return s.confirm(handoff.Receipt{Redacted: receipt.Redacted}, "Added the comment %s to %s.", receipt.ID, request.Key), nil
}

func (s *Server) deleteComment(c call) (*result, error) {
	var request struct {
		Key string `json:"key"`
		ID  string `json:"comment_id"`
	}
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	if err := c.store.DeleteComment(request.Key, request.ID); err != nil {
		return nil, err
	}
	return say(fmt.Sprintf("Deleted the comment %s from %s.", request.ID, request.Key)), nil
}

type keyRequest struct {
	Key string `json:"key"`
}

func (s *Server) clear(c call) (*result, error) {
	// Only a call with no argument at all means every handoff: a misnamed one must not.
	if string(bytes.Join(bytes.Fields(c.arguments), nil)) == "{}" {
		count, err := c.store.ClearAll(false)
		if err != nil {
			return nil, err
		}
		return say("Cleared " + text.Count(count, "handoff", "handoffs") + s.undo("--all")), nil
	}
	var request keyRequest
	if err := handoff.Decode(c.arguments, &request, "key"); err != nil {
		return nil, err
	}
	if err := c.store.Clear(request.Key, false); err != nil {
		return nil, err
	}
	return say("Cleared " + request.Key + s.undo(request.Key)), nil
}

func (s *Server) restore(c call) (*result, error) {
	var request struct {
		Key     string        `json:"key"`
		Version handoff.Whole `json:"version"`
	}
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	receipt, err := c.store.Restore(request.Key, int(request.Version), false)
	if err != nil {
		return nil, err
	}
	return s.confirm(receipt, "Restored %q (key: %s).", receipt.Title, receipt.Key), nil
}

func (s *Server) restart(c call) (*result, error) {
	if err := c.withProgress("Reopening", c.store.Reopen); err != nil {
		return nil, err
	}
	return say("Reopened the store. Nothing was lost."), nil
}
