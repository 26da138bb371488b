package handover

import (
	"regexp"
	"strings"
	"sync"
)

// The wording by which a reply is told from a handover, and a handover from the talk around it.
var (
	listItem         = pattern(`^([-*+•・]|\d+[.)])\s`)
	blankField       = pattern(`^([-*+\d. ]|[🔴🟡🟢🔵])*(\.\.\.|…|<[^<>]+>|\[[^\[\]]{3,}\])$`)
	subjectSeparator = pattern(`\s+[-–—]\s+`, `\s*[:：]\s*`)

	handoverWord = pattern(`hand[- ]?(over|off)`, `引き?継`, `ハンドオーバー`, `申し送り`, `交接`, `移交`, `인수\s?인계`, `인계`, `핸드오버`,
		`übergabe`, `passation`, `transfert`, `traspaso`, `transferencia`, `relevo`, `passagem`, `repasse`, `transferência`,
		`consegn[ae]`, `overdracht`, `передач`, `przekazanie`, `överlämning`, `devir`, `bàn giao`, `serah terima`)

	quotingWords = pattern(`\b(for example|an example|e\.g\.|sample|template|looks? like|format is|this format|following format)\b`,
		`\b(file|md|entry|handover|it)\W* (contains|says|reads|said|begins with|starts with)\b`, `\bcontents? of\b`,
		`\b(previous|last|earlier) (session|conversation)\b.*\b(left|wrote)\b`, `\bI (was given|received)\b`,
		`例えば`, `テンプレート`, `サンプル`, `例如`, `模板`, `示例`)

	// deliveringWords outrank quotingWords: "Updated to match the template:".
	deliveringWords = pattern(`\b(corrected|updated|revised|fixed|rewritten|amended)\b`, `\bhere(['’]s| is) (the|your|a|my) (new |full |session )*handover\W*$`, `修正|更新`)

	sentenceEnd = pattern(`[.!?]\s+`, `[。！？]`)

	refusalWords = pattern(`\b(can ?not|can['’]t|unable to|won['’]t)\s+(\w+ )?(write|create|produce|provide|generate|help)`,
		`\bnothing to hand`, `\bAPI error\b`, `\bI need (more|to know)\b`, `できません`, `无法`, `無法`)

	// closingOffer is talk to the user wherever it ends a reply.
	closingOffer = pattern(
		`^\W*(please |just )?(let me know|tell me if|feel free to (ask|let|tell)|say the word|happy to (add|adjust|help|expand|revise))`,
		`^\W*if (you|there|anything)\b.*\b(let me know|tell me|just (ask|say)|I can)\b`, `^\W*(I )?hope (this|that) helps`,
		`(あれば|ありましたら|ございましたら|でしたら|場合は).*(お知らせ|教えて|おっしゃって|お申し付け|お声がけ|言って)`,
		`(如|若).*(告诉我|告訴我|告知|随时|隨時)`, `(있으면|있으시면|필요하시면|필요하면).*(알려|말씀해)`,
		`(sag|sagen sie|gib|geben sie) (mir )?(\S+ )?bescheid`, `(lass|lassen sie) (es )?mich wissen`, `n['’]hésite[zs]? pas`, `(dis|dites|fais|faites)-(le-)?moi`,
		`avísame`, `avíseme`, `házmelo saber`, `dime si`, `me avise`, `avise-me`, `é só (avisar|falar|dizer)`, `fammi sapere`, `laat (het )?(me|mij) weten`,
		`дай(те)? (мне )?знать`, `сообщи(те)?, если`, `daj (mi )?znać`)

	// closingQuestion is talk to the user if it ends in a question mark.
	closingQuestion = pattern(
		`\b(anything (else|more|missing|you|I|to)|something else|would you like|do you (want|need)|want me to|need me to|shall I|should I|ready to)\b`,
		`\b(does (this|that) (look|cover|work|capture)|did I miss|is (this|that) (ok|okay|enough|all)|any (other )?(changes|additions|questions|corrections))\b`,
		`他に|ほかに|その他|追加|追記|修正|ましょうか|よろしい|いかが`, `还有|還有|其他|需要我|要我|补充|補充`, `더 |추가|다른|드릴까요`,
		`noch (et)?was|sonst noch|soll ich|möchte(st du|n sie)`, `autre chose|(veux|souhaites)-tu|(voulez|souhaitez)-vous|dois-je`,
		`algo más|(quieres?|deseas?|te gustaría) que`, `algo mais|mais alg(o|uma)|(quer|deseja|gostaria) que`, `\baltro\b|(vuoi|desideri) che`,
		`nog iets|wil je dat|zal ik`, `что-(то|нибудь|либо)|хотите|нужно ли`, `coś jeszcze|czy chcesz`, `något (mer|annat)`, `başka bir`, `gì (nữa|thêm|khác)`, `ada (lagi|yang)`)
)

// pattern compiles on first use, and ignores letter case.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + strings.Join(alternatives, "|")) })
}
