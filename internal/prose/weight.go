package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"takeover/internal/text"
)

// A Weight is how much a prompt tells someone who was not there.
type Weight int

// The weights, lightest first.
const (
	CarryOn    Weight = iota // "continue", in any language
	Assent                   // "ok", "thanks"
	Request                  // anything else
	Constraint               // a correction, a rule or a decision
)

// maxLightPrompt is the length, in characters, past which a prompt says something.
const maxLightPrompt = 80

// weighedText is how much of a prompt's two ends is weighed. What lies between is mostly pasted.
const weighedText = 600

// The lists of words are separated by spaces, with one at each end.
const (
	// Beginnings of words for "continue".
	carryOnStems = " continu continú resum proceed going carry ahead pick takeover handover weiter fortfahr fortsetz sigue siga seguir seguimos " +
		"prosegu prossig poursui repren riprend retom doorgaan verder fortsätt fortsæt fortsett jatka kontynu dalej pokrač folytas " +
		"продолж дальше продовж συνεχ συνέχ devam lanjut terus tiếp ituloy endelea ادامه تابع استمر أكمل اكمل המשך תמשיך जारी চালিয়ে "
	// The same in scripts that put no spaces between words.
	carryOnParts = " 続けて 続ける 続けよう 続け 続き 続行 継続 再開 つづき つづけて 引き継いで 引き継ぎ 進めて 继续 繼續 接着 接著 계속 이어서 ทำต่อ ต่อ "
	fillerParts  = " よろしくお願いします お願いします おねがいします お願い おねがい ください 下さい ありがとうございます ありがとう よろしく ましょう " +
		"こんにちは こんばんは おはようございます おはよう 你好 안녕하세요 前回 さっき それで では じゃあ 作業 から どうぞ はい うん 了解 いいよ やって して の を で ね " +
		"好的 谢谢 謝謝 可以 上次 之前 工作 任务 请 請 吧 好 的 做 해주세요 해줘 주세요 진행 작업 하세요 네 응 해 ครับ ค่ะ "
	fillerWords = " ok okay k y yes yep yeah yup sure please pls plz thanks thank thx you great good nice cool perfect fine right alright lgtm " +
		"hi hello hey now just let lets s go on do it that this the with from where we i left off up keep work working and then " +
		"last previous session task stopped were was sounds looks until done over take read " +
		"ja bitte danke mach machen wir sí si por favor gracias vale oui merci il te vous plaît sim grazie per favore " +
		"да давай пожалуйста спасибо lütfen et tục proszę "
)

// Weigh judges a prompt by its words.
func Weigh(prompt string) Weight {
	if len(prompt) > weighedText {
		prompt = prompt[:weighedText/2] + "\n" + prompt[len(prompt)-weighedText/2:]
	}
	lower := strings.ToLower(prompt)
	if first, _, _ := strings.Cut(lower, " "); first == "/takeover" || first == "/takeover:takeover" {
		return CarryOn
	}
	if utf8.RuneCountInString(lower) <= maxLightPrompt && !strings.HasPrefix(lower, "/") {
		if weight, light := weighLight(lower); light {
			return weight
		}
	}
	if StatesRule(lower) {
		return Constraint
	}
	return Request
}

// weighLight recognises a prompt made of nothing but courtesy and words for "continue".
func weighLight(lower string) (weight Weight, light bool) {
	carries, others := false, 0
	for word := range strings.FieldsFuncSeq(lower, isSeparator) {
		rest, found := withoutParts(word, carryOnParts)
		rest, _ = withoutParts(rest, fillerParts)
		switch {
		case found || hasStem(word):
			// In "add a continue button", the word is not the verb.
			carries = carries || others == 0
			if found && utf8.RuneCountInString(rest) > 2 {
				others += 2
			}
		case rest != "" && !strings.Contains(fillerWords, " "+rest+" "):
			others++
		}
		if others > 1 {
			return Request, false
		}
	}
	switch {
	case carries, others == 0 && text.ContainsAny(lower, "go on", "take over"):
		return CarryOn, true
	case others == 0:
		return Assent, true
	}
	return Request, false
}

func isSeparator(r rune) bool { return !isInWord(r) }

func hasStem(word string) bool {
	for stem := range strings.FieldsSeq(carryOnStems) {
		if strings.HasPrefix(word, stem) {
			return true
		}
	}
	return false
}

func withoutParts(word, parts string) (rest string, found bool) {
	if len(word) == utf8.RuneCountInString(word) {
		return word, false
	}
	rest = word
	for part := range strings.FieldsSeq(parts) {
		rest = strings.ReplaceAll(rest, part, "")
	}
	return rest, rest != word
}

// StatesRule reports whether s has the wording of a correction, a ban or a standing rule.
func StatesRule(s string) bool {
	previous := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "don", "dont", "never", "always", "must", "mustn", "shouldn", "instead", "only", "avoid", "stop", "wrong", "actually",
			"rather", "without", "prefer", "remember", "important", "revert", "undo", "keep", "leave",
			"nicht", "niemals", "immer", "nur", "nunca", "siempre", "sempre", "jamais", "toujours", "не", "никогда", "всегда", "только":
			return true
		case "no", "nope", "not":
			if previous == "" || previous == "do" || previous == "should" || previous == "but" || previous == "and" {
				return true
			}
		case "sure":
			if previous == "make" {
				return true
			}
		}
		previous = word
	}
	return len(s) != utf8.RuneCountInString(s) && text.ContainsAny(s, "ないで", "ないこと", "ないよう", "禁止", "必ず", "絶対", "ではなく", "じゃなく", "違う", "違い",
		"やめ", "だめ", "ダメ", "不要", "常に", "のみ", "だけ", "不能", "必须", "必須", "不对", "不是", "别", "하지 마", "말고", "반드시", "절대")
}
