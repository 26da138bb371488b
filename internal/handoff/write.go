package handoff

import (
	"cmp"
	"slices"
	"strconv"

	"takeover/internal/redact"
)

// Save implements [Service]. Limits apply before redaction, which may lengthen a text.
func (s *Store) Save(request SaveRequest) (receipt Receipt, err error) {
	if err := s.limits.checkSave(request); err != nil {
		return Receipt{}, s.logged("save", Receipt{}, err)
	}
	redacted := request.Redact()
	r := &record{head: head{Info: Info{
		Key: request.Key, Title: request.Title, Summary: request.Summary,
		FromAI: request.FromAI, FromProject: request.FromProject,
		Status: cmp.Or(request.Status, Active), NextAction: request.NextAction, Tags: lowered(request.Tags),
	}}}
	r.setConversation(request.Conversation)
	r.MessageCount = request.MessageCount.or(r.MessageCount)
	r.ConversationBytes = request.ConversationBytes.or(r.ConversationBytes)
	err = s.transact(func(t *transaction) error {
		r.CreatedAt = stamp(s.now())
		receipt, err = t.insert(r, nil)
		return err
	})
	receipt.Redacted = redacted
	return receipt, s.logged("save", receipt, err)
}

// edit changes a record where it is: its age and place stay the same.
func (s *Store) edit(key string, change func(*transaction, *record) error) error {
	return s.transact(func(t *transaction) error {
		r, err := s.read(key)
		if err != nil {
			return err
		}
		if err := change(t, r); err != nil {
			return err
		}
		r.Edits++
		return t.write(r)
	})
}

// Append implements [Service].
func (s *Store) Append(request AppendRequest) (receipt Receipt, err error) {
	if err = required("chunk", request.Chunk); err == nil {
		err = s.edit(request.Key, func(_ *transaction, r *record) error {
			if err := s.limits.checkConversationSize(len(r.conversation) + len(request.Chunk)); err != nil {
				return err
			}
			joined, redacted := r.conversation+request.Chunk, 0
			if !request.NoRedact {
				joined, redacted = redact.Append(r.conversation, request.Chunk)
			}
			r.setConversation(joined)
			receipt = r.receipt()
			receipt.Redacted = redacted
			return nil
		})
	}
	return receipt, s.logged("append", receipt, err)
}

// AddComment implements [Service].
func (s *Store) AddComment(request CommentRequest) (receipt CommentReceipt, err error) {
	if err = s.limits.checkComment(request); err == nil {
		receipt.Redacted = request.Redact()
		err = s.edit(request.Key, func(t *transaction, r *record) error {
			if len(r.comments) >= s.limits.Comments {
				return Invalid("comments", "%s has reached the limit of %d comments (HANDOFF_MAX_COMMENTS_PER_HANDOFF)", r.Key, s.limits.Comments)
			}
			r.LastComment = max(t.index.LastComment, r.LastComment) + 1
			t.index.LastComment = r.LastComment
			receipt.Comment = Comment{
				ID:        "c-" + strconv.Itoa(r.LastComment),
				Author:    cmp.Or(trimBlank(request.Author), "anonymous"),
				Content:   request.Content,
				CreatedAt: stamp(s.now()),
			}
			r.comments = append(r.comments, receipt.Comment)
			return nil
		})
	}
	return receipt, s.logged("add_comment", Receipt{Key: request.Key}, err)
}

// DeleteComment implements [Service].
func (s *Store) DeleteComment(key, id string) error {
	err := s.edit(key, func(_ *transaction, r *record) error {
		i := slices.IndexFunc(r.comments, func(c Comment) bool { return c.ID == id })
		if i < 0 {
			return notFound("%s has no comment %.40q", key, id)
		}
		r.comments = slices.Delete(r.comments, i, i+1)
		return nil
	})
	return s.logged("delete_comment", Receipt{Key: key}, err)
}
