package thread

import "takeover/internal/prose"

// A ruling is a sort of wording in what a user types.
type ruling uint16

const (
	standing    ruling = 1 << iota // says that it lasts
	habit                          // says when, which lasts unless it is only mooted
	directs                        // bans or prefers, perhaps only for the task in hand
	wishes                         // does so faintly
	moots                          // thinks aloud, or describes a test
	passing                        // says that it does not last
	idiom                          // looks like a ban, and is none
	replaces                       // puts one thing in the place of another
	letsGo                         // of a rule, or just of a subject
	withdraws                      // takes a rule back
	permits                        // allows something
	changesMind                    // says that things are different now
	chooses                        // settles a question, or corrects the model
	triedInVain                    // reports a dead end
	namesRule
)

var rulings = prose.NewPhrasebook(map[ruling]string{
	standing: "^never,^always,^don't|dont ever,^do not ever,from now|here on,going forward,^in future,^in the future,as a rule,^rule|rules|convention|policy$,^new|one|house|hard|another rule," +
		"^remember to|that|we,^remember$,every|each time you,whenever you,at all times,under no circumstances,off limits,off-limits," +
		"we|you never|always,must|should never|always,^in this repo|project|codebase|repository we|you,our convention|policy|rule is,is|are forbidden|banned|prohibited," +
		"^i told you,^i said no|not|never|don't,今後,これからは,常に,必ず,絶対に,絶対,決して,毎回,禁止,厳禁,ないこと$,ること$,くこと$,うこと$,すこと$," +
		"以后,以後,今后,从现在,從現在,永远,永遠,始终,始終,总是要,一律,务必,務必,绝不,絕不,绝对不,絕對不,严禁,千万,每次都,记住,記住,항상,절대,앞으로," +
		"^niemals|nie|immer|nunca|siempre|sempre|toujours|никогда|всегда,ab jetzt|sofort,a partir de ahora|agora,désormais,ne * jamais",
	habit: "after|before each|every,as you go,must not,mustn't",
	moots: "maybe|perhaps|probably,i wonder|guess,not sure,test|tests to|that|proving,check|verify|validate|validation|assert that,let's|lets stick",
	directs: "^don't|dont,^do not,^avoid,^stop using|adding|doing|writing|putting|creating|making|asking|running|changing|touching,^no new|more,^only use|edit|touch|change,^use only," +
		"^leave * alone|untouched,^leave * * alone|untouched,^leave * * * alone|untouched,^stay out|away,^stick to|with,^prefer,i|we prefer,^keep * under|below|short|small|out,^keep * * in|under|out|short|small|compatible,we only support|use|allow,^all * should|must,^all * * should|must,should follow," +
		"we don't|dont use|allow|want|commit|push,we do not use|allow|want,you must|shouldn't,you should not,must stay|remain|be|use|keep|have|pass|go,has|have|needs|need to stay|remain," +
		"without touching|changing|adding|breaking|modifying|using,^not touch|use|add|change,i want * to not|never,is|are not allowed," +
		"ないで$,ないでください,ないで下さい,ないでね,ないでほしい,ないで欲しい,ないように,てはいけ,てはだめ,ちゃだめ,ちゃダメ,やめて,使わず,は避けて,ようにして,に統一,で統一," +
		"不要,^别,^別,不可以,不允许,不准,不许,不許,不得,必须,必須,只能用,只用,避免,统一用,하지 마,마세요,반드시,^не используй|трогай|добавляй|меняй,^no uses|toques|cambies|agregues|añadas,^não use|mexa|altere",
	wishes: "^make sure,^be sure,^ensure that,i don't|dont want,i do not want,we should not,we shouldn't,should stay|remain,^keep the|all|your|every|commits|comments,i'd|would rather|prefer," +
		"^use,^no * in|allowed,go|goes|belong|belongs in|into|under,^we use,we're using,^write * in,^write * * in,^answer|reply|respond in,を使って,确保,確保,保持,^用,^使用",
	passing: "yet,for now|today,right now,this time|once,for the moment,for this one|run|step|reply|turn|question|review,today,until i|we,^just explain|tell|answer|show|look|list|describe|read|plan|say|give," +
		"まだ,今は,今回は,今回だけ,一旦,いったん,とりあえず,先不要,先别,先別,暂时,暫時,这次,這次,还不要",
	idiom: "^don't|dont know|think|worry|care|see|get|understand|remember|mind|have|need|bother|stop|wait|like|really|we|you|i|they|hesitate|want|forget,^use * to,^use * * to,^no errors|error|change|changes|output|luck|difference in,^do not know|think|worry|care|understand|stop|wait|hesitate," +
		"^never mind|seen|been|had|heard|got|saw|knew|thought,^always the|a|been|had|get|got,^keep going|it going,^keep it up|coming,^make sure it|it's|they|this|that|everything|there|there's," +
		"要不要,不要紧,别的,别人,不得不,不要です,不要な,不要に,不要だ,必須です,気にしないで,絶対パス,絶対値,必ずしも,必ず起,必ず発生,必ず失敗,必ず落,毎回失敗,毎回エラー,非常に,正常に,異常に",
	replaces: "instead,rather than,^not,ではなく,じゃなく,の代わりに,而不是,改用,말고",
	withdraws: "^forget|ignore|disregard|scrap|scratch|drop|remove|cancel|lift that|the|my|this * rule|restriction|ban,^forget|ignore|disregard|scrap|scratch|drop|remove|cancel|lift that|the|my|this rule|restriction|ban," +
		"^forget|ignore|disregard|scrap|scratch|drop|remove|cancel|lift the|my * * rule|restriction|ban,^forget|ignore|disregard what i," +
		"i take back,i take that|it back,i withdraw,no longer off|off-limits|forbidden|banned,rule|restriction|ban is gone|off|over|obsolete|dropped,no longer applies|apply|holds|stands|needed|matters,doesn't|don't apply|hold anymore,does not apply,is lifted|withdrawn," +
		"don't|dont have|need to * anymore,no longer need|have to,撤回,取り消,は忘れて,を忘れて,は無しで,はなしで,解除,忘掉,忘了,作废,作廢,不再适用,不用再,取消那,取消之前,规则取消",
	letsGo: "^forget about,^scratch|forget that,^never mind,^nevermind",
	permits: "you can|may,you're|are allowed|free to,feel free to,it's|is|its fine|ok|okay to,is|are fine|ok|okay|allowed,is|are now fine|ok|okay|allowed,^go ahead$," +
		"てもいい,てもよい,ても良い,ていい,てよい,ても大丈夫,ても構,て構,てもかま,可以,允许,允許",
	changesMind: "now,anymore,any more,no longer,after all,actually,changed my mind,もう,やっぱり,やはり,现在,現在,了$",
	chooses: "^that's|thats wrong|incorrect,^that is wrong|incorrect,^that's not right|how|what,^違う,^違います,^不对,^不對," +
		"^go with,^stick to|with,^call|name it,^switch|migrate|move to,let's|lets use|keep,i'd|we'll|i'll go with,i'm|we're going with,i|we decided|chose|agreed,we've|have decided|agreed," +
		"i'm|am fine with|changing|doing,should stick|go to|with,change in|of plan|plans,i'd suggest,i'd like to * switch,にしよう,にします,でいこう,で行こう,でいきます,に決め,を採用,就用,决定,決定,我们用",
	triedInVain: "i|we tried,i|we already tried,i've|we've tried,i've|we've already tried,試したけど,試したが,試しましたが,试过,試過",
	namesRule:   "rule|restriction|ban,ルール,规则,規則",
})
