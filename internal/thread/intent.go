package thread

import (
	"slices"
	"strings"
	"unicode/utf8"

	"takeover/internal/prose"
)

// Intent is what a prompt says about earlier work.
type Intent string

// The intents.
const (
	Unstated      Intent = ""
	Review        Intent = "review"
	OnlyCarriesOn Intent = "only carries on"
	CarriesOn     Intent = "carries on"   // and says more
	PicksAStep    Intent = "picks a step" // "do the first one", which means nothing but beside a list
)

// An opening is a sort of wording in a first prompt.
type opening uint8

const (
	asksReview    opening = 1 << iota
	answersReview         // is about a review that was given, or a feature of that name
	goesOn                // with earlier work
	asksWhatNext          // does so, if it names no work
	picksAStep            // names one by its place or colour
)

const stepNumber = "1|2|3|4|5|one|two|three"

var openings = prose.NewPhrasebook(map[opening]string{
	asksReview: "^review|re-review|critique|code-review,^audit the|this|these|my|our,you|please|pls review|re-review|audit|critique," +
		"^code|security|quick|final|pr review,^do|give|run|perform|need|want * review,^do|give|run|perform|need|want * * review,^do|give|run|perform|need|want * * * review,i need|want a review,i need|want a * review," +
		"second opinion,fresh eyes|pair,^look over,^go over the|my|this changes|diff|branch|pr|code,^check my changes|diff|branch|pr,^check the|this changes|diff|branch|pr for," +
		"ready to merge,bugs|problems in this|my pr|diff|branch,^sanity-check,^sanity check," +
		"レビューして,レビューをして,レビューをお願,レビューお願,レビュー$,レビューを頼,审查,審查,评审,評審,审阅,審閱,审核一下,review 一下,리뷰해줘|리뷰해|검토해줘," +
		"^revisa|revise|relis|relisez|überprüfe|reviewe,сделай ревью",
	answersReview: "^review page|pages|button|form|screen|queue|list|count|score|model|component|table|feature|endpoint|is|isn't|doesn't|fails," +
		"review|reviewer|reviewer's|reviewers comment|comments|feedback|findings|notes,^address|apply|incorporate the|all|them|these|those,^review the * comments|feedback,^review the comments|feedback," +
		"指摘,レビューコメント,审查意见,评审意见,審查意見,审查功能,评审功能",
	goesOn: "^continue|resume|proceed$,^continue|resume|proceed with|on|from|where|the|our|my|work|working|implementing|fixing|writing|what|yesterday's,^carry on,^keep going|working,^pick up where|from|the|on," +
		"^pick it|this|that up,^back to,^get|go back to work,left|leave off,where we|you|i stopped|were,yesterday's|handover,last|previous session|conversation|time,we|you|i were|was working|doing," +
		"as we discussed|agreed|planned,we|you started,続き,続けて,再開,前回の,昨日の,引き継,继续,繼續,接着,接著,上次,昨天的,이어서,계속," +
		"^weiter|weitermachen|continúa|continua|sigue|reprends|продолжи|продолжай|продолжим,^mach weiter",
	asksWhatNext: "what's|whats next|left|remaining,what is next|left,where were|are we,what was|were i|we,next step|steps|task|item|one,^finish|next$,^finish it|up|that|this|the,the rest,remaining",
	picksAStep: "first|second|third|last|top|red|yellow|green|critical|open one|ones|item|items|step|steps|task|tasks|priority|priorities|point|points$," +
		"the|those|these priorities$,item|step|task|priority|point|option|number " + stepNumber + "$,^do|tackle it|that|them|those|both|all|" + stepNumber + "$," +
		"^start|begin with " + stepNumber + "$,最初の項目,最初のタスク,つ目から,つ目をや,番をや,番から,番目から,番目をや,第一个$,第二个$,第一项$,第二项$",
})

const (
	openingBytes = 1000 // how much of a prompt can say what it is for
	pickBytes    = 48   // a longer prompt has a subject of its own
)

// IntentOf reads a prompt. A review is asked for at its start, and not as the last step of other work.
func IntentOf(prompt string) Intent {
	prompt = strings.TrimSpace(prompt[:min(len(prompt), openingBytes)])
	if command, _, _ := strings.Cut(prompt, " "); strings.HasPrefix(command, "/") && !strings.Contains(command[1:], "/") &&
		slices.Contains(prose.Words(command), "review") && !slices.ContainsFunc(prose.Words(command), func(word string) bool { return word == "address" || word == "fix" }) {
		return Review
	}
	if prose.Weigh(prompt) == prose.CarryOn {
		// Of words in other languages we cannot tell which name the work.
		if slices.ContainsFunc(subjectOf(prompt), func(stem string) bool {
			return len(stem) == utf8.RuneCountInString(stem) && prose.Weigh(stem) >= prose.Request
		}) && openings.In(prose.Clauses(prompt)...)&goesOn != 0 {
			return CarriesOn
		}
		return OnlyCarriesOn
	}
	paragraph, _, _ := strings.Cut(prompt, "\n\n")
	clauses := prose.Clauses(paragraph)
	says := openings.In(clauses...)
	switch first := slices.IndexFunc(clauses, func(c prose.Clause) bool { return openings.In(c)&asksReview != 0 }); {
	case first >= 0 && says&answersReview == 0 && tasks.In(clauses[:first]...) == 0:
		return Review
	case says&(goesOn|asksWhatNext) != 0 && len(subjectOf(prompt)) == 0:
		return OnlyCarriesOn
	case says&goesOn != 0:
		return CarriesOn
	case says&picksAStep != 0 && len(prompt) <= pickBytes:
		return PicksAStep
	}
	return Unstated
}

// tasks are orders to change something.
var tasks = prose.NewPhrasebook(map[uint8]string{
	1: "^add|fix|implement|write|create|build|make|refactor|rename|update|remove|migrate|port|continue|finish|start,^do the,^keep going,実装して,修正して,追加して,实现,修复,添加",
})
