package transcript

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// A collector gathers facts from records. Its methods are the events that both
// clients' logs are translated into. Its exported fields make up a checkpoint.
type collector struct {
	Facts

	Offset       int64            // the log is read up to here
	AgentOffsets map[string]int64 // and each subagent's, by file name
	AgentIDs     []string
	Latest       time.Time

	Known   int // records of a transcript
	Strange int // records of a conversation that were not understood
	Stray   int // other lines

	Calls     []call   // awaiting results
	Early     []early  // results logged before their calls
	Queue     []queued // typed during a turn, not yet delivered
	Removed   []uint32 // hashes of prompts just taken from the queue
	Forks     []fork
	Linked    bool   // records name their parents
	Echo      uint32 // the last prompt, which the log may repeat in another form
	EchoForm  int
	Tentative bool   // the last prompt is a slash command that may prove to be the client's own
	Before    Ending // how the log ended before that
	InHandoff bool   // this turn is the user's call for a handover
	Nudged    bool   // that, or a Stop hook, may have asked for one since the last prompt
	Exhausted bool   // Codex reports a usage limit as reached
	Itemised  bool   // Codex logs each command that a script runs

	record      record
	log         *logFile
	line        span // of log, being read
	now         Moment
	inAgent     bool
	cleaned     bool
	counted     map[uint32]bool
	editedIndex map[string]int
	messages    *[]message // set to keep the conversation in full
}

type queued struct {
	Remark
	Hash uint32
}

type span struct{ Start, End int64 }

// An early result is kept as its place in the log, to be read again when its call comes.
type early struct {
	ID   uint32
	Line span
}

// addLine takes in one line of either client's log.
func (c *collector) addLine(line []byte) {
	if c.Known == 0 && bytes.Contains(line, []byte("}\r{")) {
		c.Stray++ // or a file with the wrong line ends would pass for one record
		return
	}
	r := &c.record
	if !r.parse(line, c.Cwd != "") {
		// After a crash, the next record is appended to the half-written one.
		start := bytes.LastIndex(line, []byte(`{"parentUuid"`))
		if start <= 0 || !r.parse(line[start:], false) {
			if len(bytes.TrimSpace(r.line)) > 0 || line == nil {
				c.Stray++
			}
			return
		}
	}
	c.cleaned = false
	if t := r.time(); !t.IsZero() {
		if c.now.Time = t; t.After(c.Latest) {
			c.Latest = t
		}
		if c.Started.IsZero() {
			c.Started = t
		}
	} else if !c.inAgent {
		c.now.Time = c.Latest
	}
	switch {
	case c.addClaude(r), c.addCodex(r):
		c.Known++
	case r.resemblesTalk():
		c.Strange++
	case r.sessionID != nil:
		c.Known++
	default:
		c.Stray++
	}
}

// decode returns as much of a string as this collector keeps.
func (c *collector) decode(v value) string {
	if c.messages != nil {
		return v.whole()
	}
	return v.text()
}

// prompt records what the user said.
func (c *collector) prompt(kind PromptKind, said, question string) {
	if said = strings.TrimSpace(said); said == "" {
		return
	}
	c.keepMessage(userRole, question, said)
	p := Prompt{Moment: c.now, Kind: kind, Weight: Weigh(said), Text: strings.Clone(c.holdTo(said, longText)), Question: c.holdTo(question, shortText)}
	if kind == Answer || kind == Objection {
		p.Weight = Constraint
	}
	if kind == Typed {
		c.beginTurn()
	}
	c.Prompts = append(c.Prompts, p)
	if old := len(c.Prompts) - 1 - recentPrompts; old > 0 {
		c.Prompts[old].Reply = ""
	}
	if len(c.Prompts) > maxPrompts {
		c.dropPrompt()
	}
}

// dropPrompt forgets the oldest of the prompts that say least.
func (c *collector) dropPrompt() {
	least := firstPrompts
	for i := firstPrompts; i < len(c.Prompts)-maxPrompts/4; i++ {
		if c.Prompts[i].Weight < c.Prompts[least].Weight {
			least = i
		}
	}
	c.Prompts = slices.Delete(c.Prompts, least, least+1)
	c.PromptsDropped++
}

// echoed reports whether said only repeats the last prompt, in another form of record.
func (c *collector) echoed(said string, form int) bool {
	said = strings.TrimSpace(said)
	h := hash(prefix(said, lineText)) + uint32(len(said))
	if h == c.Echo && form != c.EchoForm {
		c.Echo = 0
		return true
	}
	c.Echo, c.EchoForm = h, form
	return false
}

func (c *collector) beginTurn() {
	c.end(MidTurn)
	c.Tentative, c.InHandoff, c.Nudged = false, false, false
	c.Calls = slices.DeleteFunc(c.Calls, func(k call) bool { return !k.InAgent && k.Process == "" })
}

// end notes how the log would end if it ended here.
func (c *collector) end(ending Ending) {
	c.Ending, c.Error = ending, ""
	if ending != Finished {
		return
	}
	c.InHandoff = false
	c.Plan.Answered = c.Plan.Text != ""
	if p, r := len(c.Prompts)-1, len(c.Remarks)-1; p >= 0 && r >= 0 && c.Remarks[r].Offset > c.Prompts[p].Offset {
		c.Prompts[p].Reply = c.Remarks[r].Text
	}
}

func (c *collector) fail(message string) {
	c.Ending, c.Error = Failed, c.hold(message)
}

// reply records what the model said, unless it is a handover.
func (c *collector) reply(said string) {
	c.Tentative = false
	said = strings.TrimSpace(said)
	if said == "" || c.InHandoff || c.Nudged && (strings.HasPrefix(said, handover.Heading) || strings.Contains(said, "\n"+handover.Heading)) {
		return
	}
	c.keepMessage(assistantRole, "", said)
	c.Remarks = push(c.Remarks, Remark{c.now, c.hold(said)}, maxRemarks)
}

const handoverFrame = text.FrameOpening + "handover "

// inherit keeps a handover that takeover delivered before the user asked for anything new.
func (c *collector) inherit(delivered string) {
	_, rest, found := strings.Cut(delivered, handoverFrame)
	asked := slices.ContainsFunc(c.Prompts, func(p Prompt) bool { return p.Weight > Assent })
	if !found || c.Inherited != "" && (asked || c.Compactions > 0) || asked && len(c.Prompts) > 1 {
		return
	}
	code, _, _ := strings.Cut(rest, ":")
	_, body, _ := strings.Cut(rest, "\n")
	body, _, _ = strings.Cut(body, "<<<end handover "+code+">>>")
	c.Inherited = c.hold(body)
}

func (c *collector) compacted(summary string) {
	c.Compactions++
	c.Compacted = c.now
	if summary != "" {
		c.Summary = c.hold(summary)
	}
}

// addUnsent makes prompts of what the user typed and the model never got.
func (c *collector) addUnsent() {
	for _, q := range c.Queue {
		if q.Text != "" {
			c.Prompts = append(c.Prompts, Prompt{Moment: q.Moment, Kind: Unsent, Weight: Weigh(q.Text), Text: q.Text})
		}
	}
}

// forgetPresent drops what a skipped stretch of the log has surely made stale.
func (c *collector) forgetPresent() {
	c.Remarks, c.Tasks, c.Commands, c.Actions, c.Jobs, c.Calls, c.Queue, c.Forks = nil, nil, nil, nil, nil, nil, nil, nil
	c.Plan, c.Summary, c.InHandoff, c.Tentative = Plan{}, "", false, false
	if n := len(c.Prompts); n > 0 {
		c.Prompts[n-1].Reply = ""
	}
}

// push appends item, and drops the oldest beyond limit.
func push[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
