package handover

import (
	"strings"
	"testing"
)

const (
	replySections = "\n\n## Session Summary\nRound coupons.\n\n```sh\nls\n```\n\n## Next Session Priorities\n- 🔴 Keep the table"
	replyBody     = "# Session Handover - Coupons" + replySections
)

func TestHandoverIsTakenFromAnyReply(t *testing.T) {
	for _, reply := range []string{
		replyBody, "You are right. Here it is, corrected.\n\n---\n\n" + replyBody + "\n", "#" + replyBody,
		"Updated to match the template:\n" + replyBody, "Here is the corrected handover:\n```md\n" + replyBody + "\n```", "```\n# run\n```\n" + replyBody,
		"````markdown\n" + replyBody + "\n````\n", "```markdown\n" + replyBody + "\n```", strings.ReplaceAll(replyBody, "\n", "\r\n"),
	} {
		for _, asked := range []bool{false, true} {
			if got, ok := FromReply(reply, asked); !ok || got != replyBody {
				t.Errorf("%q, asked %v, gave %q", reply, asked, got)
			}
		}
	}
}

func TestOtherHeadingsCountOnlyWhenAsked(t *testing.T) {
	for _, reply := range []string{
		"# セッション引き継ぎ - Coupons" + replySections, "**Session Handover - Coupons**" + replySections, "**Session Handover** - Coupons" + replySections,
		"## Handover: Coupons" + replySections, "Gern.\n\n### Übergabe – Coupons" + replySections, "# Coupons" + replySections,
		"**Here it is:**\n# 引き継ぎ - Coupons" + replySections, "Session Handover - Coupons" + replySections,
		"Here it is:\n\n```md\n" + replyBody + "\n```\n\nAnything else?", "```\n# 会话交接：Coupons" + replySections + "\n```",
	} {
		if got, ok := FromReply(reply, true); !ok || got != replyBody || Title(got) != "Coupons" {
			t.Errorf("%q gave %q", reply, got)
		}
		if got, ok := FromReply(reply, false); ok {
			t.Errorf("unasked, %q gave %q", reply, got)
		}
	}
}

func TestReplyWithoutOurSectionsOrTitleGetsATitle(t *testing.T) {
	for reply, want := range map[string]string{
		"Goal: round.\nHalf done." + replySections: "round.",
		replySections: "Round coupons.",
		"# 引き継ぎ - クーポン\n\n## 概要\n丸めを直す。":                                  "クーポン",
		"# Kuponit\n\n## Yhteenveto\nKesken.\n\n## Seuraavaksi\n- Testit": "Kuponit",
	} {
		if got, ok := FromReply(reply, true); !ok || !strings.HasPrefix(got, Heading) || Title(got) != want {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func TestQuotedHandoverIsNotTaken(t *testing.T) {
	for _, reply := range []string{
		"The heading is `# Session Handover`.", "The parser gets this:\n\n````\n" + replyBody + "\n````\n\nIt then splits it.",
		"HANDOVER.md contains:\n\n" + replyBody, "> " + strings.ReplaceAll(replyBody, "\n", "\n> "), "# Session Handover Format\n\n- A title\n- Ten sections",
		"# Session Handover - <title>\n\n## Session Summary\n<what happened>\n\n## Current Tasks\n- ...", "## Session Handover\n\nThis feature saves your work.",
	} {
		if got, ok := FromReply(reply, false); ok {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func TestQuestionRefusalOrErrorIsNoHandover(t *testing.T) {
	for _, reply := range []string{
		"", "I cannot write a Session Handover now.", "API Error: 529 Overloaded", "Which part should the handover focus on?", "# Session Handover",
		"## Before I write the handover\n\n1. Which branch?\n2. Keep the table?", "**Handover**\n\nI can't write one, as nothing has happened yet.",
		"Two options:\n\n**Short**\n- the next step\n\n**Long**\n- everything\n\nWhich do you prefer?", "## Error\n\n```\n# failed\n```",
	} {
		if got, ok := FromReply(reply, true); ok {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func TestClosingRemarkIsLeftOut(t *testing.T) {
	for _, closing := range []string{
		"\nWould you like me to add anything?", "Anything else?", "\n---\n\n*Let me know if I missed something.*", "\nThat is all. Is there anything else you need?",
		"\n他に追加することはありますか？", "\n修正があればお知らせください。", "\n还有什么需要补充的吗？", "\n더 추가할 내용이 있을까요?", "\nSoll ich noch etwas ergänzen?",
		"\n¿Algo más?", "\nN'hésitez pas si besoin.", "\nHope this helps!\n\nWant me to commit?",
	} {
		if got, _ := FromReply(replyBody+"\n"+closing, false); got != replyBody {
			t.Errorf("with %q the body is %q", closing, got)
		}
	}
}

func TestLastWordsOfTheHandoverStay(t *testing.T) {
	for _, last := range []string{
		"\n- Should I drop the index?", "\n\n## Unresolved Issues\n\nDo you want Redis?", "\n\nWhy does the cache miss on Mondays?",
		"\n\nThe user said: let me know before any deploy.", "\n\n```\nAnything else?\n```",
	} {
		if got, _ := FromReply(replyBody+last, true); got != replyBody+last {
			t.Errorf("with %q the body is %q", last, got)
		}
	}
}

func TestFactBeforeAClosingRemarkStays(t *testing.T) {
	const body = replyBody + "\n\n## Additional Notes\nThe password rotates on Monday."
	for _, closing := range []string{" Let me know if you need more.", "\nAnything else?", "\n\nThis handover covers all of the work so far. Anything else?"} {
		if got, _ := FromReply(body+closing, true); got != body {
			t.Errorf("with %q the body is %q", closing, got)
		}
	}
}

func TestShortHandoverCountsUnasked(t *testing.T) {
	for _, reply := range []string{"# Session Handover - Users\n🔴 Keep the table", "# Session Handover for users\n\nFinish the migration."} {
		if got, _ := FromReply(reply, false); got != reply {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func FuzzFromReply(f *testing.F) {
	f.Add("Here:\n```md\n"+replyBody+"\n```\nAnything else?", true)
	f.Fuzz(func(t *testing.T, reply string, asked bool) {
		if body, ok := FromReply(reply, asked); ok && !strings.HasPrefix(body, "# ") {
			t.Errorf("%q gave %q", reply, body)
		}
	})
}
