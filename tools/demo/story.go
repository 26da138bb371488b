package main

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
)

//go:embed sample/handover.md
var sampleHandover string

const branch = "csv-export"

const failingTest = `--- FAIL: TestTotals/KWD (0.00s)
    export_test.go:41: total = "12.50", want "1.250"
FAIL`

func (d *demo) play() {
	d.aside("takeover, in a scratch folder. Claude's side is a sample; the rest is real.")
	d.check(d.stage.WriteFile("export.go", "package invoices\n"))
	d.check(d.stage.WriteFile(".git/HEAD", "ref: refs/heads/"+branch+"\n"))
	d.handOver()
	d.hitTheLimit()
	d.keepTheRule()
	d.heading("5. Everything that was said can be found")
	d.shell("search", "dinar")
	d.aside("\nTo use it in Claude Code, run ./install.sh")
}

func (d *demo) handOver() {
	d.heading("1. A long conversation. You type /handover")
	d.start("11111111-1111-4111-8111-111111111111", "startup", false)
	d.prompt("Add a CSV export for invoices. Never reorder the columns. Finance relies on them.")
	d.reply("It works for euros and dollars, but yen totals are wrong.")
	d.prompt("/handover")
	d.reply(strings.Replace(sampleHandover, "{{password}}", "Tr0ub4dor-77x", 1))

	d.heading("2. You type /clear, and the new conversation knows")
	d.typed("❯", "/clear")
	d.hook(hookEvent{Name: "SessionEnd", Reason: "clear"})
	d.quote("What Claude gets", d.start("22222222-2222-4222-8222-222222222222", "clear", true))
	saved, err := os.ReadFile(filepath.Join(d.stage.Project, "HANDOVER.md"))
	d.check(err)
	frontMatter, _, _ := strings.Cut(string(saved), "\n#")
	d.quote("The top of HANDOVER.md, now marked read", frontMatter)
}

func (d *demo) hitTheLimit() {
	d.heading("3. A usage limit, with no time for /handover")
	d.prompt("Fix the yen totals. Dinars have three decimals, so cover those too.")
	const limit = "You've hit your usage limit."
	d.claude("Edit(export.go)")
	d.claude("Bash(go test ./...)  failed")
	d.claude(limit)
	d.log.Edit("export.go").Bash("go test ./...", 1, failingTest).APIError(limit)
	d.hook(hookEvent{Name: "StopFailure", Error: "rate_limit"})
	d.hook(hookEvent{Name: "SessionEnd", Reason: "other"})

	d.aside("\nLater, in a new terminal:")
	d.typed("$", "claude")
	d.quote("What Claude gets, read from the transcript with no model call", d.start("33333333-3333-4333-8333-333333333333", "startup", true))
}

func (d *demo) keepTheRule() {
	d.prompt("continue")
	d.claude("Edit(export.go)")
	d.claude("Bash(go test ./...)")
	d.log.Edit("export.go").Bash("go test ./...", 0, "ok")
	d.reply("The tests pass. We take the decimals from the currency, because yen have none and dinars have three.")
	d.hook(hookEvent{Name: "SessionEnd", Reason: "prompt_input_exit"})

	d.heading("4. A new request on the same branch. Your rule still holds")
	d.typed("$", "claude")
	d.start("44444444-4444-4444-8444-444444444444", "startup", false)
	d.quote("What Claude gets with that prompt", d.prompt("Add a tax column."))
}
