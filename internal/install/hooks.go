package install

import (
	"slices"

	"takeover/internal/install/jsonedit"
)

// The subcommands that hooks run.
const (
	StartCommand = "session-start"
	EventCommand = "hook"
)

// AgentFlag tells a hook which agent runs it. Variables cannot, as one client inherits another's.
const AgentFlag = "--agent"

// Hook is one event that takeover listens to.
type Hook struct {
	Event   string
	Command string
	Timeout int     // seconds
	Since   Version // the first client that knows Event
}

// Group is an element of an event's list, in the files that have hooks.EVENT[].hooks[].
type Group struct {
	Hooks []Handler `json:"hooks"`
}

// Handler is a program that a client runs. Without Args, Command goes through a shell.
type Handler struct {
	Type         string   `json:"type"`
	Command      string   `json:"command"`
	Args         []string `json:"args,omitempty"`
	Timeout      float64  `json:"timeout,omitempty"`
	ContextLimit int      `json:"additionalContextLimit,omitempty"`
}

func (h Handler) equal(other Handler) bool {
	return h.Type == other.Type && h.Command == other.Command && slices.Equal(h.Args, other.Args) &&
		h.Timeout == other.Timeout && h.ContextLimit == other.ContextLimit
}

// Words returns the program and its arguments, or nil if h is more than a simple command.
func (h Handler) Words() []string {
	if h.Args == nil {
		return commandWords(h.Command)
	}
	return append([]string{h.Command}, h.Args...)
}

// Program returns the takeover binary that h runs, or "" if h is someone else's.
func (h Handler) Program() string {
	words := h.Words()
	if len(words) == 4 && words[2] == AgentFlag {
		words = words[:2]
	}
	if len(words) != 2 || !isTakeover(words[0]) || words[1] != StartCommand && words[1] != EventCommand {
		return ""
	}
	return words[0]
}

// Registered is a handler found in a file.
type Registered struct {
	Handler
	Matcher      string
	Group, Index int // its place in the event's list

	node jsonedit.Node
}

// MatchesAll reports whether the handler runs whatever the event's details.
func (r Registered) MatchesAll() bool { return r.Matcher == "" || r.Matcher == "*" }

// HandlersOf lists all that a file has for an event.
func HandlersOf(file jsonedit.Node, event string) []Registered {
	var found []Registered
	for at, group := range file.Get("hooks", event).Items() {
		for index, item := range group.Get("hooks").Items() {
			if r := (Registered{Matcher: group.Get("matcher").Text(), Group: at, Index: index, node: item}); item.Decode(&r.Handler) {
				found = append(found, r)
			}
		}
	}
	return found
}

// OurHooks is HandlersOf without other people's.
func OurHooks(file jsonedit.Node, event string) []Registered {
	return slices.DeleteFunc(HandlersOf(file, event), func(r Registered) bool { return r.Program() == "" })
}

// HasHooks reports whether a file has a handler of ours.
func HasHooks(file jsonedit.Node) bool {
	return slices.ContainsFunc(file.Get("hooks").Keys(), func(event string) bool { return len(OurHooks(file, event)) > 0 })
}

// SetHook makes want our only handler of an event. One that is there keeps its
// place, because a client may remember by position which hooks the user trusts.
func SetHook(file jsonedit.Node, event string, want Handler) error {
	if found := OurHooks(file, event); len(found) == 1 && found[0].MatchesAll() {
		if !found[0].equal(want) {
			found[0].node.Replace(want)
		}
		return nil
	}
	dropHandlers(file, event)
	groups, err := file.Array("hooks", event)
	if err == nil {
		groups.Append(Group{Hooks: []Handler{want}})
	}
	return err
}

// RemoveHooks takes our handlers of these events out of a file, with what only held them.
func RemoveHooks(file, original jsonedit.Node, events ...string) {
	for _, event := range events {
		if dropHandlers(file, event) {
			file.Prune(original, "hooks", event)
		}
	}
}

func dropHandlers(file jsonedit.Node, event string) (dropped bool) {
	file.Get("hooks", event).DeleteItems(func(group jsonedit.Node) bool {
		heldOurs := group.Get("hooks").DeleteItems(func(item jsonedit.Node) bool {
			var handler Handler
			return item.Decode(&handler) && handler.Program() != ""
		})
		dropped = dropped || heldOurs
		return heldOurs && group.Get("hooks").IsEmpty()
	})
	return dropped
}
