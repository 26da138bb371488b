package prose

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// longestTyped is the length in bytes past which a prompt is taken for a paste, but for its opening.
	longestTyped = 2000
	// typedReach is how much of a prompt is looked at, at each end.
	typedReach = 6000
)

// A leadIn is what a line says about the text that follows it.
type leadIn uint8

const (
	showsText  leadIn = 1 << iota // if it ends in a colon
	reports                       // someone else's words, with or without one
	ownWords                      // the writer is the speaker after all
	namesRules                    // the writer's own
)

var leadIns = NewPhrasebook(map[leadIn]string{
	showsText: "this$,these$,here|here's|below|following|paste|pasted|copied|forwarded|from|at|about|got|received," +
		"issue|ticket|email|mail|message|comment|comments|review|reviews|feedback|findings|report|readme|doc|docs|documentation|log|logs|output|error|text|page|post|article," +
		"summarise|summarize|translate|proofread|explain|incorporate,以下,下記,これ,次の,内容,メール,コメント,ログ,如下,下面,这个,这段,邮件,评论,日志",
	reports: "says|said|wrote|writes|replied|commented|suggests|suggested|claims|recommends,it|which|that reads|states,according to,told me|us,tells me|us," +
		"と書いて,と書かれ,と言って,と言われ,とのこと,によると,他说,她说,他们说,写着,写道,上说,里说",
	ownWords:   "i said|wrote,i already|just said,what i,from me,我说",
	namesRules: "rules|rule|constraints|requirements|conventions|preferences|remember|limits|restrictions,keep in mind,from now on,ルール,制約,条件,注意,规则,規則,要求,约束",
})

// documentMark finds, in a line, what people seldom type to an agent and documents often have.
var documentMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(\d+\W+)?((high|medium|low|critical)(:|\)| severity)|(from|subject|sent|author):|(hi|dear|hello) (team|all|there|support|\S+,$)|` +
		`\d\d?:\d\d|(error|warning|warn|fatal|panic|note|hint)(\[\w+\])?: .*\w[:/]\S)|^[❯●⏺•]|^[\[(]?@?\w+[\])]? [\[(]?\d\d?:\d\d|^\*\*`)
})

// Typed returns the sentences of a prompt that its sender seems to have written: not code, output, quotations,
// reported speech or pasted documents. Where a paste has no clear end, it runs to the end of the prompt.
func Typed(prompt string) []Sentence {
	prompt = withoutMarkedPastes(prompt)
	long := len(prompt) > longestTyped
	if len(prompt) > 2*typedReach && !strings.Contains(prompt, "```") {
		prompt = prompt[:typedReach]
	}
	all := Sentences(prompt)
	var typed []Sentence
	pasted, ownList, previous := false, false, Sentence{Line: -1}
	for i, s := range all {
		newParagraph, newLine := i > 0 && s.Line > previous.Line+1, s.Line != previous.Line
		closed := previous.Kind == Code || previous.Quoted
		previous = s
		if s.Kind == Code || s.Quoted || s.Kind == Row || s.Kind == Noise && !newLine {
			continue
		}
		if s.Kind == Heading || newParagraph && s.Marker == "" && all[i-1].Marker != "" {
			ownList = false
		}
		clauses := Clauses(s.Text)
		says := leadIns.In(clauses...)
		introduces := s.Kind == Heading || LeadsIn(s.Text)
		switch {
		case pasted:
		case introduces && says&namesRules != 0 && says&reports == 0 && !namesSource(clauses):
			ownList = true
		case s.Kind == Heading && i > 0, newLine && documentMark().MatchString(s.Text):
			pasted = true
		case s.Kind == Noise, strings.Contains(s.Text, "```"):
			pasted = true
		case long && newParagraph && !ownList && !closed && !strings.Contains(prompt, "```"):
			pasted = true
		case says&reports != 0 && says&ownWords == 0:
			pasted = strings.ContainsAny(s.Text, ":：") && !isFenced(all, i) && !endsCited(clauses)
		default:
			lead, shows := cutLeadIn(s.Text)
			if pasted = shows && (!introduces || !isFenced(all, i)); shows {
				s.Text = lead
			} else if introduces && i+1 < len(all) && all[i+1].Marker == "" && all[i+1].Line > s.Line+1 && !isFenced(all, i) {
				pasted = true
			}
			typed = append(typed, s)
		}
	}
	return typed
}

// cutLeadIn reports whether a sentence has a colon that shows some text, and returns what stands before it.
func cutLeadIn(sentence string) (lead string, shows bool) {
	for _, colon := range []string{": ", "："} {
		if before, _, found := strings.Cut(sentence+" ", colon); found {
			const nearWords = 7
			clauses := Clauses(before)
			if len(clauses) == 0 {
				break
			}
			near := clauses[len(clauses)-1].Words
			if isASCII := len(before) == utf8.RuneCountInString(before); isASCII && !strings.HasPrefix(near[0], "here") {
				near = near[max(0, len(near)-nearWords):]
			}
			shows = leadIns.In(Clause{Words: near})&(showsText|ownWords) == showsText
			return before + strings.TrimSpace(colon), shows && (leadIns.In(clauses...)&namesRules == 0 || namesSource(clauses))
		}
	}
	return sentence, false
}

var sources = NewPhrasebook(map[uint8]string{1: "from the|their|his|her|a,their|his|her,pasted|copied|summarise|summarize|translate,look at"})

// namesSource reports whether rules that a line introduces are someone else's.
func namesSource(clauses []Clause) bool { return sources.In(clauses...) != 0 }

// isFenced reports whether what follows all[i] shows where it ends.
func isFenced(all []Sentence, i int) bool {
	return i+1 < len(all) && (all[i+1].Kind == Code || all[i+1].Quoted)
}

func endsCited(clauses []Clause) bool {
	last := clauses[len(clauses)-1].Words
	return last[len(last)-1] == Cited
}

// withoutMarkedPastes turns what the client or the user marked as pasted into an empty quotation.
func withoutMarkedPastes(s string) string {
	for _, marks := range [...][2]string{{"[pasted content, id ", "[end of paste]"}, {"<pasted_content", "</pasted_content"}, {`"""`, `"""`}, {"\n\"", "\"\n"}, {"\n“", "”"}} {
		var out strings.Builder
		for {
			before, rest, opened := strings.Cut(s, marks[0])
			if !opened {
				break
			}
			out.WriteString(before + "\n> pasted\n")
			if _, s, _ = strings.Cut(rest, marks[1]); marks[1][0] == '<' {
				_, s, _ = strings.Cut(s, ">")
			}
		}
		s = out.String() + s
	}
	return s
}
