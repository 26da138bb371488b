package thread

import (
	"strings"
	"testing"
)

func TestIntentOf(t *testing.T) {
	for want, prompts := range map[Intent][]string{
		Review: {
			"review the changes on this branch", "Can you review my PR?", "/review", "review src/export.go", "is this branch ready to merge?", "/code-review 12", "Quick review of commit f82addb.", "Please do a security review of the diff",
			"I rebased onto main, can you review again", "I'd like a second opinion on this branch", "このブランチをレビューして", "帮我审查一下这个分支",
		},
		OnlyCarriesOn: {"continue", "ok, carry on", "Pick up where we left off.", "where were we?", "where did we leave off?", "what's next?", "continue from yesterday", "続きをお願いします", "继续", "weiter", "/takeover"},
		CarriesOn:     {"carry on with yesterday's coupon work", "continue with the coupon rounding", "continue the migration", "back to the invoice export", "昨日のクーポン対応の続き", "继续做发票导出功能"},
		PicksAStep:    {"do the first one", "let's do 1", "ok, start with the red item", "work through the priorities", "yes do it", "tackle #2", "一つ目からお願いします", "先做第一个"},
		Unstated: {
			"what is the first step of a TLS handshake?", "do it in Rust", "thanks", "in the navigation bar of the shop, rename the first item",
			"", "hi", "what is the tar flag for zstd?", "add a continue button", "continue button is misaligned on mobile", "address the review comments", "look at tmp/review.md",
			"review page crashes on load", "Implement the export, then review the diff", "Review the PR comments and address them", "レビューの指摘を直して", "Finish the README intro about pricing",
		},
	} {
		for _, prompt := range prompts {
			if got := IntentOf(prompt); got != want {
				t.Errorf("IntentOf(%q) = %q, want %q", prompt, got, want)
			}
		}
	}
}

func TestClosest(t *testing.T) {
	briefs := []string{
		"# Session Handover - Coupon rounding\n\n## Technical Context\n" + strings.Repeat("The ledger has its own say here.\n", 50) + "A tar of `pricing.go` is attached.\n" +
			"## Next Session Priorities\n- Fix the failing test of refunds",
		"# Session Handover - Passkey login\n\n## Next Session Priorities\n- Store the credentials",
		"# Session Handover - 請求書の出力\n",
	}
	for prompt, want := range map[string]int{
		"continue with the coupon rounding": 0, "why does pricing.go import math?": 0, "now the refunds": 0, "fix the failing test": 0,
		"store passkeys per device": 1, "請求書の出力を直して": 2,
		"what is the tar flag for zstd?": -1, "update README.md": -1, "hi": -1, "write a blog post on rounding corners in CSS": -1,
	} {
		if got := Closest(prompt, briefs); got != want {
			t.Errorf("Closest(%q) = %d, want %d", prompt, got, want)
		}
	}
}
