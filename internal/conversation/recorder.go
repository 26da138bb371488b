package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

const nudgeOpening = "takeover: the context is nearly full"

// A Recorder is told by a Reader what each line of a log means, and makes the events.
type Recorder struct {
	state
	// Delegated says that the line being read is a subagent's. Only its edits and commits are kept.
	Delegated bool

	sink       func(Event)
	censor     censor
	verbatim   bool // text is neither redacted nor cut
	nudged     bool
	inSubagent bool
	scanned    int64
}

// state is what a Recorder needs to carry on where it stopped. All its text is redacted.
type state struct {
	Header
	Offset  int64            // the log is read up to here
	Offsets map[string]int64 // and each parent's and subagent's, by file name
	Due     []string         `json:",omitempty"` // subagents whose logs are to be read next
	Now     time.Time
	Seq     int // the last that was given

	Known, Strange, Stray int  // lines
	Spoken                bool // there was a prompt, even if it is not kept
	Named                 bool // the user gave the title

	Held *Event `json:",omitempty"` // the last reply, until it is known whether that ended the turn
	// asked is the end of a reply that this prompt's turn has just released. A bare secret may answer it.
	asked     string
	Calls     []*Call   `json:",omitempty"`
	Queue     []queued  `json:",omitempty"`
	Todo      []todo    `json:",omitempty"`
	Turns     []turn    `json:",omitempty"`
	Refusals  []refusal `json:",omitempty"`
	Commits   []commit  `json:",omitempty"`
	Withdrawn []span    `json:",omitempty"`
	Replaced  []int     `json:",omitempty"` // the Seqs of events that later ones replace, in order
	Tentative *turn     `json:",omitempty"` // the last prompt is a slash command that may prove to be the client's own
	Tail      []Event   `json:",omitempty"` // the end of a Partial record
}

// At gives the time of the line being read, in RFC 3339.
func (r *Recorder) At(timestamp string) {
	if t, err := time.Parse(time.RFC3339, timestamp); err == nil {
		if r.Now = t.UTC(); r.Started.IsZero() && !r.muted() {
			r.Started = r.Now
		}
	}
}

// Identify notes what a log says of itself. The last ID counts, since a fork
// begins with its parent's records, and the first folder, since later ones follow cd.
func (r *Recorder) Identify(id, folder, client string) {
	if id != "" && id != r.ID {
		r.ID = r.clean(id, lineText)
	}
	if folder != "" && r.Folder == "" {
		r.Folder = r.clean(folder, shortText)
	}
	if client != "" && client != r.Client {
		r.Client = r.clean(client, lineText)
	}
}

// OnBranch notes the branch that is checked out. "HEAD" is none.
func (r *Recorder) OnBranch(branch string) {
	if branch == "HEAD" {
		r.Branch = ""
	} else if branch != "" && branch != r.Branch {
		r.Branch = r.clean(branch, lineText)
	}
}

// Entitle names the conversation. The user's title outranks the client's.
func (r *Recorder) Entitle(title string, byUser bool) {
	if title != "" && title != r.Title && (byUser || !r.Named) && !r.muted() {
		r.Title, r.Named = r.clean(title, lineText), byUser
	}
}

// Prompt records what the user said, perhaps in answer to a question.
func (r *Recorder) Prompt(via Via, said, question string) {
	if said = strings.TrimSpace(withoutFrames(said)); said == "" || r.Delegated {
		return
	}
	if strings.HasPrefix(said, nudgeOpening) { // some clients log it as the user's
		r.Nudged()
		return
	}
	e := Event{Kind: Prompt, Via: via, Name: commandName(said), Question: r.clean(question, shortText)}
	if r.Held != nil {
		question = cmp.Or(question, r.Held.Text)
	}
	e.Text = r.cleanAnswer(cmp.Or(question, r.asked), said, longText)
	if via == Typed || via == Channel || via == Goal {
		r.leaveOpen()
		r.release()
		r.nudged = false
		r.End(MidTurn)
	}
	r.Spoken, r.Tentative, r.asked = true, nil, ""
	if r.emit(e) {
		r.Prompts++
		r.Successor = ""
	}
}

// commandName returns the name of the slash command or skill that a prompt calls, if any.
func commandName(said string) string {
	if said[0] != '/' && said[0] != '$' {
		return ""
	}
	word := strings.TrimPrefix(strings.Fields(text.Prefix(said, lineText))[0][1:], "takeover:")
	if plain := strings.ReplaceAll(word, ":", ""); logtext.Identifier(plain) != plain || said[0] == '$' && word != "handover" && word != "takeover" {
		return ""
	}
	return strings.Clone(word)
}

// Reply records what the model said, and whether that seems to end its turn.
func (r *Recorder) Reply(said string, final bool) {
	if r.Delegated {
		return
	}
	if said = strings.TrimSpace(said); said != "" {
		r.release()
		if r.Tentative = nil; !r.muted() {
			r.Held = &Event{Kind: Reply, Time: r.Now, Branch: r.Branch, Text: r.clean(said, longText)}
			if r.censor.erased(*r.Held) {
				r.release() // which only spends its number
			}
		}
	}
	if final {
		r.End(Finished)
	} else {
		r.End(MidTurn)
	}
}

// Nudged notes that a hook asked for one more turn, whose reply may be a handover.
func (r *Recorder) Nudged() {
	r.release()
	r.nudged = true
}

// Summary records a compaction.
func (r *Recorder) Summary(summary string) {
	summary = r.clean(strings.TrimSpace(withoutFrames(summary)), longText)
	if r.Held != nil && r.Held.Text == summary { // some clients log it as a reply first
		r.Held = nil
	}
	r.emit(Event{Kind: Summary, Text: summary})
}

// Add records an event that is complete as it stands.
func (r *Recorder) Add(e Event) {
	r.cleanEvent(&e)
	r.emit(e)
}

// End notes how the log would end if it ended here.
func (r *Recorder) End(ending Ending) {
	if r.Delegated || r.muted() {
		return
	}
	if r.Ending = ending; r.Held != nil {
		r.Held.Final = ending == Finished
	}
	if r.Now.After(r.Ended) {
		r.Ended = r.Now
	}
}

// Stop records that the turn did not finish.
func (r *Recorder) Stop(ending Ending, message string) {
	if r.Delegated {
		return
	}
	r.leaveOpen()
	r.emit(Event{Kind: Stop, Ending: ending, Text: r.clean(message, shortText)})
	r.End(ending)
}

// Failure tells a usage or rate limit from another failure of the API, by its code or its message.
func Failure(code, message string) Ending {
	if text.ContainsAny(strings.ToLower(code+" "+message), "rate_limit", "rate limit", "usage_limit", "usage limit", "limit reached", "hit your", "quota", " 429") {
		return Limited
	}
	return Errored
}

// emit numbers a redacted event, and reports whether it was kept.
func (r *Recorder) emit(e Event) bool {
	if e.Delegated = e.Delegated || r.Delegated; e.Delegated && e.Kind != Commit && (e.Kind != Edit || e.Outcome != Passed) || r.muted() {
		return false
	}
	r.release()
	if e.Time.IsZero() {
		e.Time, e.Branch = r.Now, r.Branch
	}
	if r.Now.After(r.Ended) {
		r.Ended = r.Now
	}
	return r.write(e)
}

func (r *Recorder) write(e Event) bool {
	r.Seq++
	if e.Seq = r.Seq; r.censor.erased(e) {
		return false
	}
	r.Secrets += secretsIn(e)
	r.sink(e)
	return true
}

// release writes the reply that was held.
func (r *Recorder) release() {
	if held := r.Held; held != nil {
		r.Held, r.asked = nil, text.Suffix(held.Text, lineText)
		r.write(*held)
	}
}

func (r *Recorder) muted() bool { return r.censor.covers(r.Now, r.ID) }

// unsettled returns the events that follow those written, if the log ends here.
func (r *Recorder) unsettled() []Event {
	if r.Tail != nil {
		return r.Tail
	}
	var events []Event
	if r.Held != nil {
		events = append(events, *r.Held)
	}
	for _, c := range r.Calls {
		if c.Shown == 0 && c.Kind != "" && !c.Delegated {
			events = append(events, c.with(Pending))
		}
	}
	for _, q := range r.Queue {
		if q.Text != "" {
			events = append(events, q.Event)
		}
	}
	for i := range events {
		events[i].Seq = r.Seq + 1 + i
	}
	return slices.DeleteFunc(events, r.censor.erased)
}

// push appends item, and drops the oldest beyond limit.
func push[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
