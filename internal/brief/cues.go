package brief

import (
	"slices"
	"strings"
	"sync"

	"takeover/internal/prose"
)

// A cue is a set of hints, from its wording, at what a sentence does.
type cue uint32

const (
	cueCause    cue = 1 << iota // draws a consequence
	cueReason                   // gives a reason outright
	cueChoice                   // decides, recommends or declines
	cueFinding                  // concludes
	cueReversal                 // takes back what was said
	cueMistake                  // admits one outright
	cueContrast                 // denies or qualifies
	cueTrouble                  // something went wrong
	cueDone                     // says where the work stands
	cueOpen                     // something is left to do
	cueSettled                  // a failure is over
	cueMaybe                    // supposes
	cueChore                    // about the small repairs of any edit
	cueMeant                    // a failure was expected

	// These count only at the start of a sentence.
	cueIntent // announces a step
	cueChat   // praises or offers
	cueBack   // leans on the sentence before

	openingCues = cueIntent | cueChat | cueBack
)

// Phrases are matched as runs of prose.Words, so "don't" needs no second spelling for a curly apostrophe.
var cuePhrases = [...]struct {
	cue     cue
	phrases string
}{
	{cueCause, "so,since,therefore,hence,thus,causes,reason,why,explains,means,otherwise,to avoid,avoids,avoiding,triggers,ので,だから,なぜ,所以,导致,導致,因此,否则,deshalb"},
	{cueReason, "because,cause,caused,culprit,due to,the reason,原因,理由,ため,せいで,因为,因為,由于,由於,weil,porque,parce,потому"},
	{cueChoice, "decided,decision,chose,chosen,choice,picked,went with,going with,instead,rather than,deliberate,deliberately,intentional,intentionally," +
		"on purpose,by design,recommend,recommended,recommendation,prefer,kept,keeping,skipped,skipping,dropped,dropping,rejected,ruled out,worth,trade off,tradeoff," +
		"alternative,alternatively,better,simpler,safer,out of scope,deferred,workaround,i'd,the fix,right fix,approach," +
		"決め,決定,採用,方針,代わり,ではなく,見送,あえて,推奨,おすすめ,却下,决定,采用,选择,選擇,改用,而不是,建议,建議,放弃,故意,方案"},
	{cueFinding, "found,confirmed,confirms,root cause,the problem,the issue,the bug,real,actual,revealed,exposed,discovered,shows,showed,proves,appears,likely," +
		"conclusion,verdict,bottom line,short answer,in short,tl dr,key,important,note,caveat,gotcha,limitation,already,silently," +
		"判明,分かり,わかり,結論,問題は,注意,制約,发现,發現,结论,确认了,问题是,问题在,根本,限制"},
	{cueReversal, "actually,in fact,revert,reverted,reverting,no longer,anymore,my earlier,my previous,実は,実際は,実際には,ではありません,其实,其實,实际上,回滚,回退"},
	{cueReversal | cueMistake, "turns out,turned out,was wrong,were wrong,my mistake,i misread,correction,reconsider,revised,scratch that,not the cause,red herring," +
		"you're right,you were right,didn't work,did not work,didn't help,did not help,誤り,間違,訂正,勘違,撤回,错了,更正,不是原因"},
	{cueContrast, "but,however,not,no,never,cannot,can't,don't,doesn't,didn't,isn't,wasn't,won't,only,unless,without,though,although,except,must,still," +
		"しかし,ただし,ですが,ません,ない,のみ,但是,不过,不能,没有,无法,只有,必须"},
	{cueTrouble, "fail,fails,failed,failing,failure,error,errors,bug,broke,broken,breaks,hang,hangs,hanging,crash,crashes,timeout,timed out,flaky,wrong,rejects,refuses," +
		"panic,fatal,exception,blocked,blocker,risk,失敗,エラー,不具合,バグ,失败,错误,报错,崩溃"},
	{cueDone, "committed,uncommitted,pushed,merged,rebased,deployed,released,published,opened,pr,branch,stash,stashed,verified,validated,tested,untested,works,worked,succeeded," +
		"コミット,プッシュ,完了,確認済,提交,推送,完成,验证"},
	{cueOpen, "next,remaining,remains,left,yet,todo,follow up,pending,outstanding,later,until,then,plan,次に,次は,残り,残って,まだ,今後,下一步,接下来,剩下,还没,尚未"},
	{cueSettled, "pass,passes,passed,passing,green,fixed,resolved,通りま,通過,成功,修正しました,解消,通过,已修复"},
	{cueMeant, "as expected,expected failure,is expected,as intended,pre existing,preexisting,unrelated,sandbox,without the fix,without my fix,想定どおり,想定通り,既存の,符合预期"},
	{cueMaybe, "if,could,might,maybe,for example,e.g,optionally,もし,かもしれ,例えば,如果,也许,例如"},
	{cueChore, "lint,linter,nolint,gofmt,prettier,formatting,format,import,imports,unused,typo,compile,compiles,compiler,syntax,rerun,rerunning,re run,re running,staging,インポート,タイポ,导入,拼写"},
	{cueIntent, "let me,let's,now let,now i'll,now i need,now i'm,now i have,now the,now update,now add,now run,now check,now for,now to,i'll,i will,i'm,i am,i need to," +
		"next i,first let,first i,looking at,checking,running,reading,time to,まず,では,それでは,続いて,让我,我来,我先,现在"},
	{cueChat, "great,perfect,excellent,good,nice,thanks,sure,got it,want me,would you like,do you want,if you want,if you'd like,let me know,happy to,here's,here is,here are," +
		"承知,了解,はい,ありがとう,好的,很好,完美"},
	{cueBack, "this,that,these,those,it,they,so,but,which,otherwise,instead,however,both,same,これ,それ,その,この,そのため,しかし,ただし,这个,这样,这是,因此,所以,但是"},
}

// A phrase is a cue's words after the first.
type phrase struct {
	rest []string
	cue  cue
}

var phrasesByWord = sync.OnceValue(func() map[string][]phrase {
	byWord := make(map[string][]phrase, 512)
	var words []string
	for _, group := range cuePhrases {
		for written := range strings.SplitSeq(group.phrases, ",") {
			first := len(words)
			words = slices.AppendSeq(words, prose.WordsSeq(written))
			byWord[words[first]] = append(byWord[words[first]], phrase{words[first+1:], group.cue})
		}
	}
	return byWord
})

// cuesAt returns the cues of those candidates that begin at words[i].
func cuesAt(candidates []phrase, words []string, i int) (found cue) {
	for _, p := range candidates {
		if after := words[i+1:]; len(after) >= len(p.rest) && slices.Equal(after[:len(p.rest)], p.rest) {
			found |= p.cue
		}
	}
	if i > 0 {
		found &^= openingCues
	}
	return found
}

func cuesOf(s string) (found cue) {
	words := prose.Words(s)
	for i, word := range words {
		found |= cuesAt(phrasesByWord()[word], words, i)
	}
	return found
}

func (c cue) has(some cue) bool { return c&some != 0 }
