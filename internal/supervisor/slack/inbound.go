package slack

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/slack-go/slack/socketmode"
)

type eventPayload struct {
	TeamID    string `json:"team_id"`
	EventID   string `json:"event_id"`
	EventTime int64  `json:"event_time"`
	Event     struct {
		Type        string `json:"type"`
		Subtype     string `json:"subtype"`
		BotID       string `json:"bot_id"`
		User        string `json:"user"`
		Team        string `json:"team"`
		UserTeam    string `json:"user_team"`
		Channel     string `json:"channel"`
		ChannelType string `json:"channel_type"`
		Text        string `json:"text"`
		TS          string `json:"ts"`
		ThreadTS    string `json:"thread_ts"`
	} `json:"event"`
}

type buttonPayload struct {
	Team    struct{ ID string } `json:"team"`
	Channel struct{ ID string } `json:"channel"`
	User    struct {
		ID     string `json:"id"`
		TeamID string `json:"team_id"`
	} `json:"user"`
	Message struct {
		TS       string `json:"ts"`
		ThreadTS string `json:"thread_ts"`
	} `json:"message"`
	Actions []struct {
		ActionID string `json:"action_id"`
		Value    string `json:"value"`
	} `json:"actions"`
}

// receive must not block, or the next envelope would be acknowledged late.
func (b *Bridge) receive(request *socketmode.Request) {
	switch request.Type {
	case socketmode.RequestTypeHello:
		// Later greetings also count our own connection that is being replaced.
		if !b.greeted && request.NumConnections > 1 {
			b.announce("This Slack app has another connection open, perhaps on another computer. " +
				"Slack gives each message to only one of them, so make an app for each.")
		}
		b.greeted = true
	case socketmode.RequestTypeEventsAPI:
		var payload eventPayload
		if json.Unmarshal(request.Payload, &payload) == nil {
			b.receiveMessage(payload, request.RetryAttempt > 0)
		}
	case socketmode.RequestTypeInteractive:
		var payload buttonPayload
		if json.Unmarshal(request.Payload, &payload) == nil {
			b.receiveButton(payload)
		}
	}
}

// hears checks the sender, whose own team differs from the app's in a shared conversation.
func (b *Bridge) hears(user, team, userTeam string) bool {
	return team == b.settings.Team && cmp.Or(userTeam, team) == team && slices.Contains(b.settings.Users, user)
}

func (b *Bridge) receiveMessage(payload eventPayload, retried bool) {
	e := payload.Event
	written := e.Subtype == "" || e.Subtype == "thread_broadcast" || e.Subtype == "file_share"
	// Only direct messages: an answer or a screen in a channel would reach people who are not listed.
	if e.Type != "message" || !written || e.BotID != "" || e.ChannelType != "im" ||
		!b.hears(e.User, payload.TeamID, cmp.Or(e.UserTeam, e.Team)) ||
		!b.seen.first(cmp.Or(payload.EventID, e.Channel+e.TS)) {
		return
	}
	thread := place{e.Channel, cmp.Or(e.ThreadTS, e.TS)}
	if retried && payload.EventTime != 0 && payload.EventTime < b.opened.Unix() {
		b.say(thread, "This was sent before the current launch began, so nothing was done. Send it again if it still applies.")
		return
	}
	if e.Subtype == "file_share" {
		b.say(thread, "Files are not passed to Claude, only text.")
	}
	b.dispatch(incoming{text: plain(e.Text), self: place{e.Channel, e.TS}, thread: thread})
}

func (b *Bridge) receiveButton(payload buttonPayload) {
	if len(payload.Actions) != 1 || !b.hears(payload.User.ID, payload.Team.ID, payload.User.TeamID) {
		return
	}
	thread := place{payload.Channel.ID, cmp.Or(payload.Message.ThreadTS, payload.Message.TS)}
	if action := payload.Actions[0]; action.ActionID == screenAction {
		b.showScreen(thread)
	} else if !b.decide(action.Value, action.ActionID) {
		b.say(thread, "That request is no longer open, so the button did nothing.")
	}
}
