package handoff

import (
	"cmp"
	"strings"
	"unicode"

	"takeover/internal/text"
)

const (
	tagCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-:"
	keyCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func trimBlank(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// RequireKey refuses the empty key, which must never be taken to mean every key.
func RequireKey(key string) error { return required("key", key) }

func required(field, value string) error {
	if trimBlank(value) == "" {
		return Invalid(field, "the %s is empty", field)
	}
	return nil
}

func within(field string, size, limit int, unit, variable string) error {
	switch {
	case size <= limit:
		return nil
	case variable == "":
		return Invalid(field, "the %s has %d %s; the limit is %d", field, size, unit, limit)
	}
	return Invalid(field, "the %s has %d %s; the limit is %d (%s)", field, size, unit, limit, variable)
}

func notNegative(field string, n *Whole) error {
	if n != nil && *n < 0 {
		return Invalid(field, "%s must not be negative", field)
	}
	return nil
}

func (l Limits) checkSave(r SaveRequest) error {
	return cmp.Or(
		l.checkKey(r.Key),
		required("summary", r.Summary), // before the title, which may have been made from it
		l.checkTitle(r.Title),
		l.checkSummary(r.Summary),
		required("conversation", r.Conversation),
		l.checkConversationSize(len(r.Conversation)),
		checkStatus(r.Status),
		within("next_action", len(r.NextAction), l.NextActionBytes, "bytes", "HANDOFF_MAX_NEXT_ACTION_BYTES"),
		l.checkTags("tags", r.Tags),
		within("from_ai", len(r.FromAI), maxOriginBytes, "bytes", ""),
		within("from_project", len(r.FromProject), maxOriginBytes, "bytes", ""),
		notNegative("message_count", r.MessageCount),
		notNegative("conversation_bytes", r.ConversationBytes),
	)
}

func (l Limits) checkKey(key string) error {
	switch {
	case strings.Trim(key, keyCharacters) != "":
		return Invalid("key", "the key %.120q may hold only ASCII letters, digits, - and _", key)
	case key == "merge" || key == "search":
		return Invalid("key", "the key %q is reserved; choose another", key)
	}
	return cmp.Or(RequireKey(key), within("key", len(key), l.KeyLength, "characters", "HANDOFF_MAX_KEY_LENGTH"))
}

func (l Limits) checkTitle(title string) error {
	if title == "" { // unlike the other texts, it may be blank
		return Invalid("title", "the title is empty")
	}
	return within("title", text.Units(title), l.TitleLength, "characters", "HANDOFF_MAX_TITLE_LENGTH")
}

func (l Limits) checkSummary(summary string) error {
	return cmp.Or(required("summary", summary), within("summary", len(summary), l.SummaryBytes, "bytes", "HANDOFF_MAX_SUMMARY_BYTES"))
}

func (l Limits) checkConversationSize(size int) error {
	return within("conversation", size, l.ConversationBytes, "bytes", "HANDOFF_MAX_CONVERSATION_BYTES")
}

func (l Limits) checkComment(r CommentRequest) error {
	return cmp.Or(
		required("comment", r.Content),
		within("comment", len(r.Content), l.CommentBytes, "bytes", "HANDOFF_MAX_COMMENT_BYTES"),
		within("author", text.Units(r.Author), l.AuthorLength, "characters", "HANDOFF_MAX_COMMENT_AUTHOR_LENGTH"),
	)
}

func checkStatus(status Status) error {
	switch status {
	case "", Active, Completed, Pending:
		return nil
	}
	return Invalid("status", "the status is %.40q; use active, completed or pending", status)
}

func (l Limits) checkTags(field string, tags []string) error {
	if len(tags) > l.Tags {
		return Invalid(field, "there are %d tags; the limit is %d (HANDOFF_MAX_TAGS)", len(tags), l.Tags)
	}
	for _, tag := range lowered(tags) {
		if strings.Trim(tag, tagCharacters) != "" {
			return Invalid(field, "the tag %.60q may hold only ASCII letters, digits, -, _ and :", tag)
		}
		if err := cmp.Or(required("tag", tag), within("tag", len(tag), l.TagLength, "characters", "HANDOFF_MAX_TAG_LENGTH")); err != nil {
			return err
		}
	}
	return nil
}

// CheckMaxMessages validates a max_messages that the caller gave.
func CheckMaxMessages(n int) error {
	if n < 1 || n > maxLoadMessages {
		return Invalid("max_messages", "max_messages must be a whole number from 1 to %d", maxLoadMessages)
	}
	return nil
}

func lowered(tags []string) (lower []string) {
	for _, tag := range tags {
		lower = append(lower, strings.ToLower(tag))
	}
	return lower
}
