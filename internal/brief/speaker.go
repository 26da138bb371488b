package brief

import (
	"cmp"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
	"takeover/internal/text"
)

// labelOf names the speaker of an event, or returns "" if it is not part of the dialogue.
func labelOf(e *event) string {
	if e.Delegated && e.Kind != conversation.Report {
		return ""
	}
	switch e.Kind {
	case conversation.Prompt:
		if !asksForHandover(e) {
			return userLabel(e)
		}
	case conversation.Reply:
		// A handover in a reply is an entry of its own, which the user may have replaced or removed.
		if !holdsHandover(e.Text) {
			return modelLabel
		}
	case conversation.Plan:
		return planLabel(e)
	case conversation.Summary:
		return "Compaction summary"
	case conversation.Report:
		return strings.TrimSuffix("Subagent ("+clipped(e.Name, 50)+")", " ()")
	case writtenKind:
		return "Earlier handover"
	}
	return ""
}

const modelLabel = "Model"

func holdsHandover(reply string) bool {
	if strings.HasPrefix(reply, handover.Heading) || strings.Contains(reply, "\n"+handover.Heading) {
		return true
	}
	if !text.ContainsAny(reply, handover.Sections[:]...) {
		return false
	}
	_, found := handover.FromReply(reply, true)
	return found
}

func userLabel(e *event) string {
	question := clipped(e.Question, 200)
	switch e.Via {
	case conversation.Answer:
		return "User (asked “" + cmp.Or(question, "a question") + "”)"
	case conversation.Objection:
		return "User (refusing " + cmp.Or(prose.Head(question, 80), "a step") + ")"
	case conversation.Unsent:
		return "User (never reached the model)"
	case conversation.Channel:
		return "User (by chat channel)"
	case conversation.Goal:
		return "User (setting the goal)"
	}
	return "User"
}

func planLabel(e *event) string {
	switch e.Outcome {
	case conversation.Passed:
		return "Approved plan"
	case conversation.Refused:
		return "Plan that the user turned down"
	}
	return "Proposed plan"
}
