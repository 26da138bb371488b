package digest

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

const (
	none = -1 // no prompt

	recent   = 4 // prompts or turns
	earliest = 3 // prompts, which often make up the goal between them

	// Up to listable prompts, each is named before anything is told at length.
	// Of more, which could not all fit, only the favoured are.
	listable      = 100
	favoured      = 32
	favouredRules = 12
)

// spoken is a passage of the model's, with links to files made relative.
func (n *note) spoken(s string) string {
	return passage(strings.ReplaceAll(s, "]("+n.Root+"/", "]("))
}

// gist is the start of something the model said, on one line.
func (n *note) gist(s string, length int) string {
	return head(strings.ReplaceAll(n.spoken(text.Clip(s, 2*length)), "\n", " "), length)
}

// worthTelling reports whether a prompt has a reply that is not given elsewhere.
func (n *note) worthTelling(i int) bool {
	reply := n.Prompts[i].Reply
	return reply != "" && !n.isLastRemark(reply) && (i+1 == len(n.Prompts) || n.contextOf(i+1) == "")
}

// dialogue gives the prompts other than the goal, the latest request and the last reply.
func (n *note) dialogue(goal int) {
	latest := len(n.Prompts) - 1
	for latest > 0 && (n.Prompts[latest].Kind == transcript.Unsent || n.Prompts[latest].Kind == transcript.Answer) {
		latest--
	}
	n.earlierPrompts(goal, latest)
	unanswered := latest >= 0 && len(n.Remarks) > 0 && n.Remarks[len(n.Remarks)-1].Offset < n.Prompts[latest].Offset
	if unanswered {
		n.lastReply(replyHeading + ", from before the latest request")
	}
	if latest >= 0 {
		n.latestRequest(goal, latest, unanswered)
	}
	if !unanswered {
		n.progress(latest)
		n.lastReply(replyHeading)
	}
}

func (n *note) earlierPrompts(goal, latest int) {
	b := n.list(handover.SectionSummary, promptsHeading)
	b.missing = n.PromptsDropped
	ranks := n.promptRanks(latest)
	// A repeated prompt is given once, where it last stood.
	lastAt, standing := map[string]int{}, none
	for i, p := range n.Prompts[:max(0, latest)] {
		if lastAt[p.Text] = i; p.Weight >= transcript.Request && n.Prompts[latest].Weight < transcript.Request {
			standing = i
		}
	}
	for i, p := range n.Prompts[:max(0, latest)] {
		switch {
		case i == goal, lastAt[p.Text] != i && p.Kind != transcript.Answer && n.contextOf(i) == "":
		case i == standing: // the latest only says to go on with it
			said := inline(p.Text)
			line := func(shown string) string { return "- " + n.attributed(p, shown) }
			b.addNewer(form{open, line(opening(said))}, form{core, line(ends(said, 420, 160))}, form{useful, line(ends(said, 1000, 300))})
		default:
			b.addNewer(n.promptForms(i, ranks[i], latest-i <= recent)...)
		}
	}
}

// promptRanks puts corrections before requests, and those before "ok, go on"; among equals, the newer first.
func (n *note) promptRanks(latest int) []rank {
	order := make([]int, max(0, latest))
	for i := range order {
		order[i] = len(order) - 1 - i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(n.Prompts[b].Weight, n.Prompts[a].Weight) })
	ranks := make([]rank, len(order))
	for place, i := range order {
		switch weight := n.Prompts[i].Weight; {
		case i < earliest && weight >= transcript.Request || latest-i <= recent && (weight >= transcript.Request || n.Prompts[latest].Kind != transcript.Typed):
			ranks[i] = core
		case weight == transcript.Constraint && place < favouredRules:
			ranks[i] = rules
		case place < favoured || len(order) <= listable:
			ranks[i] = history
		case weight >= transcript.Request:
			ranks[i] = fuller
		default:
			ranks[i] = spare
		}
	}
	return ranks
}

func (n *note) promptForms(i int, first rank, isRecent bool) []form {
	p := n.Prompts[i]
	said := inline(p.Text)
	line := func(shown string) string { return "- " + n.attributed(p, shown) }
	forms := []form{{first, line(opening(said))}}
	most, all := atLeastOpening(said, 200), ends(said, 380, 120)
	if p.Weight == transcript.Constraint {
		// No longer form may lose the rule.
		if most = withRules(p.Text, said); all != said {
			all = most
		}
		gist := useful
		if first <= rules {
			gist = rules
		}
		forms = append(forms, form{max(first, gist), line(most)})
	}
	context := n.contextOf(i)
	medium, long := fuller, spare
	if isRecent {
		medium, long = useful, background
	}
	forms = append(forms, form{max(first, medium), line(most) + context})
	if n.worthTelling(i) {
		context += "\n  - Reply: " + n.gist(p.Reply, 220)
		forms = append(forms, form{max(first, medium+1), line(most) + context})
	}
	return append(forms, form{max(first, long), line(all) + context})
}

func (n *note) isLastRemark(s string) bool {
	return len(n.Remarks) > 0 && strings.HasSuffix(n.Remarks[len(n.Remarks)-1].Text, s[max(0, len(s)-100):])
}

// withRules shortens a prompt to its start and the sentences that lay down a rule.
func withRules(raw, said string) string {
	const whole, perRule, most = 240, 160, 2
	if text.Units(said) <= whole {
		return said
	}
	gist, found := head(said, whole/2), 0
	start := strings.TrimSuffix(gist, "…")
	for _, sentence := range sentences(raw) {
		if found == most || !transcript.StatesRule(sentence) {
			continue
		}
		if sentence = inline(sentence); !strings.Contains(start, sentence) {
			if strings.HasPrefix(said, sentence) || strings.Index(said, sentence) < len(start) {
				gist = head(said, whole)
				start = gist
			} else {
				gist += " " + head(sentence, perRule)
			}
			found++
		}
	}
	return gist
}

// earlierRules gives the corrections among prompts whose words written lacks.
func (n *note) earlierRules(prompts []transcript.Prompt, written string) {
	written = letters(written)
	unquoted := func(sentence string) bool {
		return transcript.StatesRule(sentence) && !strings.Contains(written, letters(opening(sentence)))
	}
	b := n.list(handover.SectionNotes, rulesHeading)
	for _, p := range prompts {
		decision := p.Kind == transcript.Answer || p.Kind == transcript.Objection
		if decision && !strings.Contains(written, letters(p.Text)) || p.Weight == transcript.Constraint && slices.ContainsFunc(sentences(p.Text), unquoted) {
			b.addNewer(form{rules, "- " + n.attributed(p, withRules(p.Text, inline(p.Text)))})
		}
	}
}

// attributed says by what route a prompt came, where that changes its meaning.
func (n *note) attributed(p transcript.Prompt, shown string) string {
	switch {
	case p.Kind == transcript.Answer && p.Question != "":
		return "Asked “" + head(inline(p.Question), 140) + "”, answered: " + shown
	case p.Kind == transcript.Answer:
		return "Answered: " + shown
	case p.Kind == transcript.Objection:
		return "Refusing " + code(head(n.shortPaths(p.Question), 80)) + ": " + shown
	case p.Kind == transcript.Unsent:
		return "Typed, but never sent to the model: " + shown
	}
	return "“" + shown + "”"
}

// needsContext reports whether a prompt is too short to mean anything without the words it answers.
func needsContext(p transcript.Prompt) bool {
	const short = 24
	return p.Kind == transcript.Typed && p.Weight != transcript.CarryOn && (p.Weight == transcript.Assent || text.Units(p.Text) <= short)
}

// contextOf returns the question that a short prompt answers, if there was one.
func (n *note) contextOf(i int) string {
	if i == 0 || !needsContext(n.Prompts[i]) || !asks(n.Prompts[i-1].Reply) {
		return ""
	}
	return " (in answer to: " + tail(inline(passage(n.Prompts[i-1].Reply)), 200) + ")"
}

// asks reports whether a reply ends on a question.
func asks(reply string) bool {
	return strings.ContainsAny(tail(reply, 160), "?？") || strings.HasSuffix(reply, "か。")
}

func (n *note) latestRequest(goal, latest int, unanswered bool) {
	b := n.block(handover.SectionSummary, latestHeading)
	if p := n.Prompts[latest]; latest != goal {
		said, label := cmp.Or(passage(p.Text), code(p.Text)), ""
		if p.Kind == transcript.Queued {
			label = "Typed while the model was working on the one before:\n"
		} else if p.Kind != transcript.Typed {
			label = strings.TrimSpace(n.attributed(p, "")) + "\n"
		}
		context := ""
		if !unanswered && n.contextOf(latest) != "" {
			context = "\n\n" + strings.TrimSpace(n.contextOf(latest))
		}
		b.add(
			form{essential, label + quoted("", atLeastOpening(said, 200))},
			form{core, label + quoted("", ends(said, 420, 160)) + context},
			form{useful, label + quoted("", ends(said, 1000, 300)) + context},
			form{background, label + quoted("", ends(said, 2400, 600)) + context},
		).urge = len(n.Prompts)
	} else if latest+1 < len(n.Prompts) {
		b = n.block(handover.SectionSummary, promptsHeading)
	}
	for i := latest + 1; i < len(n.Prompts); i++ {
		b.addNewer(n.promptForms(i, open, true)...)
	}
}

// progress gives what the model said on the way, which is where a long turn keeps its findings.
func (n *note) progress(latest int) {
	const telling = 90 // anything shorter only announces the next step
	if len(n.Remarks) == 0 {
		return
	}
	b := n.block(handover.SectionSummary, progressHeading)
	remarks := without(n.Remarks[:len(n.Remarks)-1], func(r transcript.Remark) bool { return latest >= 0 && r.Offset < n.Prompts[latest].Offset })
	for i, r := range remarks {
		said := strings.ReplaceAll(n.spoken(r.Text), "\n", " ")
		nearEnd := len(remarks)-i <= 3 && n.Ending != transcript.Finished
		switch {
		case nearEnd:
			b.addNewer(form{useful, "- “" + head(said, 200) + "”"}, form{fuller, "- “" + ends(said, 380, 120) + "”"})
		case text.Units(said) > telling && n.Ending != transcript.Finished:
			b.addNewer(form{background, "- “" + head(said, 260) + "”"})
		case text.Units(said) > 4*telling:
			b.addNewer(form{background, "- “" + ends(said, 300, 100) + "”"})
		}
	}
}

func (n *note) lastReply(heading string) {
	if len(n.Remarks) == 0 {
		return
	}
	said := n.spoken(n.Remarks[len(n.Remarks)-1].Text)
	if said == "" {
		return
	}
	n.block(handover.SectionSummary, heading).add(
		form{essential, quoted("", tail(said, 220))},
		form{core, quoted("", ends(said, 180, 360))},
		form{useful, quoted("", ends(said, 500, 700))},
		form{background, quoted("", ends(said, 1400, 1200))},
	).urge = len(n.Prompts)
}
