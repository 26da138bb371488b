package thread

import (
	"strings"
	"unicode/utf8"

	"takeover/internal/prose"
)

// A remark is a sort of wording in what a model writes.
type remark uint16

const (
	decides   remark = 1 << iota // says what was chosen
	advises                      // says what should be
	contrasts                    // names what lost
	explains                     // gives a reason
	diagnoses                    // names the cause of a fault
	tries                        // tells of an attempt
	fails                        // says that something did not do
	abandons                     // says both at once
	narrates                     // announces a step
	supposes
	leansBack // on the sentence before
	chore     // is about the model's own tools, or the state of the checkout
	attributes
	overturns // an earlier decision
)

var remarks = prose.NewPhrasebook(map[remark]string{
	decides: "i|we kept|chose|picked|decided|opted|left|skipped|used|switched|avoided|made|put|moved,i|we went with|for,i've|we've kept|chosen|decided|left|switched,i|we did not add|change|use|touch," +
		"i|we didn't add|change|use|touch,^kept|chose|decided|decision|skipped|skipping|keeping|using|switched,going|went|settled with|on,deliberately|intentionally|deliberate|intentional,on purpose,by design,out of scope,stay|stays," +
		"にしました,ことにし,を採用,を選,に決め,方針,見送,あえて,のままに,决定,決定,采用,採用,选择,選擇,改用,保留,故意,entschieden,decidí,elegí,choisi,решил",
	advises:   "i|we recommend,i'd go|keep|use|pick|recommend,we should,the right|safer|simplest|proper|real fix|approach|choice|answer,the fix is|was,おすすめ,推奨,建议,建議",
	contrasts: "instead,rather than,ではなく,代わりに,而不是",
	explains: "because,since it|they|that|we|there,^since the,so that,to avoid|keep|prevent|preserve,otherwise,due to,the reason,which avoids|keeps|means,^as it|they|the," +
		"ため,ので,からです,理由,因为,因為,由于,由於,以免,为了,為了,否则,weil,porque,parce,потому,때문",
	diagnoses: "root cause,the cause is|was,caused by,turns|turned out,the culprit,the real|actual problem|bug|issue|cause,the bug|problem is|was,原因は,が原因,判明,根本原因,原因是,问题在于",
	tries:     "^tried|attempted,i|we tried|attempted|experimented,i|we first|also|initially|already tried,i've|we've tried,was|were tried,first|earlier attempt|try,試し,試み,尝试,嘗試,试了,试过,versucht,intenté,probé,essayé",
	fails: "but,failed|fails|broke|breaks|hung|crashed|worse|slower|dropped|reverted,didn't|doesn't|can't|couldn't|cannot|won't,did|does|could not,has|had no," +
		"ましたが,たが,たけど,失敗,だめ,ダメ,但,失败,不行,aber,pero,mais",
	abandons: "didn't|doesn't|won't help,didn't|won't work,did|does not help,did|will not work,doesn't work because,does not work because,made|makes no difference,had no effect,dead end,red herring," +
		"ruled out,gave up,abandoned,i|we reverted,backed out,backed * out,not viable,not the cause,wasn't|isn't the cause," +
		"うまくいか,うまくいきません,効果がな,効果はな,効果はありません,断念,諦め,元に戻しました,不採用,行不通,没有效果,没用,不起作用,放弃,放棄,已回滚,排除了",
	narrates:  "^let me,^i'll|i'm|we'll,^i will|am|need,^next,^checking|running|looking|reading,^want me,^i want,^i've got,^here's|here,if you,します$,ましょう$,让我,我来,我先",
	supposes:  "would|could|might|may|probably|likely|maybe|perhaps,^if|unless|whether,even if,in that case,if the|it|we,かもしれ,可能,如果",
	leansBack: "^that|this|it|they|those|these|that's|it's|because|otherwise|both|which|instead,^the reason,^これ,^それ,^そのため,^理由,^这,^因为",
	chore: "git add,sandbox|sandboxed|gofmt|typo|untracked|uncommitted|unstaged|staged|worktree|amend|amended|rerun|reran,pr description|body,opened pr,commit message,test|tests pass|passed,didn't|not run|rerun," +
		"^high|medium|low|severity|nit$,lint|linter|rebase|rebased|shas|force-push,commit|commits ahead|behind,single|separate|one|new commit|commits,left * alone|untouched,left them|those|it out",
	overturns:  "switched|moved|migrated from|off|away,no longer,replaced|replaces|superseded|reversed|abandoned,dropped it,をやめ,から変更,乗り換え,不再,弃用,换成",
	attributes: "^user|users's|user's,the user|user's,^per user,ユーザー,用户,用戶,使用者",
})

// choiceLists finds a line beneath which each point is a decision.
var choiceLists = prose.NewPhrasebook(map[uint8]string{
	1: "^decisions|trade-offs|tradeoffs|non-goals,design|key|locked|main decisions|choices,judgment|judgement call|calls,deliberately|intentionally left|not|skipped,決定事項,設計判断,设计决策,关键决定",
})

// The lengths, in bytes, of a sentence that can stand as a note.
const shortestRemark, shortDiagnosis, longestRemark = 24, 50, 520

// leadingSentences are those with which a report sums itself up.
const leadingSentences = 4

func remarksOf(sentence string) (says remark) {
	for i, c := range prose.Clauses(sentence) {
		if found := remarks.In(c); i == 0 {
			says = found
		} else {
			says |= found &^ leansBack
		}
	}
	return says
}

// remarksIn returns the decisions and dead ends in a reply. One that reports finished work is trusted more.
func (o origin) remarksIn(reply string, reportsWork bool) (items []Item) {
	sentences := prose.Sentences(reply)
	says := make([]remark, len(sentences))
	listsChoices := false
	for i, s := range sentences {
		switch opensLine := i == 0 || sentences[i-1].Line != s.Line; {
		case s.Kind == prose.Heading, opensLine && s.Marker == "" && s.Indent == 0 && s.Kind == prose.Text:
			listsChoices = (s.Kind == prose.Heading || prose.LeadsIn(s.Text)) && choiceLists.In(prose.Clauses(s.Text)...) != 0
		case listsChoices && s.Marker != "" && s.Indent == 0:
			says[i] = decides | contrasts
		}
		if s.Kind == prose.Text && !s.Quoted {
			says[i] |= remarksOf(s.Text)
		}
	}
	for i := 0; i < len(sentences); i++ {
		s, first, said := sentences[i], i, says[i]
		if said&^(leansBack|supposes|fails|overturns|attributes) == 0 || said&(narrates|chore) != 0 || prose.IsQuestion(s.Text) {
			continue
		}
		whole := s.Text
		follows := i+1 < len(sentences) && sentences[i+1].Line == s.Line && says[i+1]&(narrates|chore) == 0
		if follows && said&(decides|advises|tries|abandons|diagnoses) != 0 && said&explains == 0 && (says[i+1]&(explains|leansBack|fails) != 0 || said&diagnoses != 0 && len(whole) < shortDiagnosis) {
			i++
			whole, said = whole+" "+sentences[i].Text, said|says[i]&^(leansBack|supposes)
		}
		if said&leansBack != 0 {
			if first == 0 || sentences[first-1].Line != s.Line || says[first-1]&(narrates|chore) != 0 {
				continue
			}
			whole = sentences[first-1].Text + " " + whole
		}
		// Deep in a long report, a bare reason explains a detail.
		kind, weight := judge(said, reportsWork && (first < leadingSentences || said&(decides|diagnoses) != 0))
		if said&diagnoses != 0 && said&explains == 0 && utf8.RuneCountInString(whole) == len(whole) && len(whole) < shortDiagnosis {
			continue // "Found the root cause."
		}
		if weight < faint || len(whole) < shortestRemark || len(whole) > longestRemark || prose.LeadsIn(strings.TrimRight(whole, "*")) {
			continue
		}
		if item := o.item(kind, first, whole); item.Topic.size() > 1 {
			item.Weight = weight
			items = append(items, item)
		}
	}
	return items
}

// judge weighs a sentence by its wording. A choice alone, or a reason alone, is mostly not worth a note.
func judge(says remark, reportsWork bool) (Kind, int) {
	worth := func(some remark, points int) int {
		if says&some != 0 {
			return points
		}
		return 0
	}
	if says&abandons != 0 || says&tries != 0 && says&fails != 0 {
		return DeadEnd, likely + worth(explains, 1) - worth(supposes, 2)
	}
	weight := max(worth(decides, 2), worth(advises, 1), worth(diagnoses, 3)) + worth(explains, 2) + worth(contrasts, 1) - worth(supposes, 1) - 2
	if reportsWork && says&(explains|contrasts) != 0 {
		weight++
	}
	return Reason, min(weight, certain)
}
