package slack

import (
	"regexp"
	"strings"
	"sync"

	api "github.com/slack-go/slack"

	"takeover/internal/text"
)

// rendered gives a part's prose to Slack as Markdown, so that bold, lists and
// tables show as such. Code goes as it is, where no character has a meaning.
func rendered(part string) (blocks []api.Block) {
	var (
		code text.Fence
		run  strings.Builder // the lines since the last fence
	)
	flush := func(isCode bool) {
		switch lines := strings.Trim(run.String(), "\n"); {
		case strings.TrimSpace(lines) == "":
		case isCode:
			blocks = append(blocks, section(codeBlock(lines)))
		default:
			blocks = append(blocks, api.NewMarkdownBlock("", defuse(lines)))
		}
		run.Reset()
	}
	for line := range strings.Lines(part) {
		wasCode := code.Open() != ""
		code.Read(line)
		if wasCode == (code.Open() != "") {
			run.WriteString(line)
			continue
		}
		if !wasCode { // keep what stands beside the fence, unless it only names a language
			before, label, _ := strings.Cut(line, code.Open())
			if run.WriteString(before); !language().MatchString(label) {
				run.WriteString(label)
			}
		}
		flush(wasCode)
	}
	flush(code.Open() != "")
	if len(blocks) == 0 {
		return literal(part)
	}
	return blocks
}

// literal shows a part's Markdown unrendered, in a form that Slack always takes.
func literal(part string) []api.Block { return []api.Block{section(part)} }

// section is verbatim, so that Slack makes no mention out of "@here".
func section(s string) api.Block {
	return api.NewSectionBlock(&api.TextBlockObject{Type: api.MarkdownType, Text: escape(s), Verbatim: true}, nil, nil, api.SectionBlockOptionExpand(true))
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const spanPattern = "``[^\n]+?``|`[^`\n]+`"

var (
	language   = pattern(`^\s*[\w+#.-]{0,20}\s*$`)
	linkOrSpan = pattern(spanPattern + `|!?\[([^\[\]\n]+)\]\(((?:[^()\s]|\([^()\s]*\))+)\)`)
	codeSpan   = pattern(spanPattern)
	entity     = pattern(`&(#?\w+;)`)
	// What would begin a mention, or a link whose label hides its address.
	active = pattern(`(?i)<[!@#]|<[^<>\s]*[:|]|\]\(|\]:\s*[\w+.-]*[:/&\\]|@(?:here|channel|everyone)`)
)

// defuse leaves Markdown its looks, but nothing that notifies anyone or hides an
// address. Slack reads its own <…> in a Markdown block too. A code span would show
// an entity as it is written, so there an invisible character does the same job.
func defuse(markdown string) string {
	markdown = linkOrSpan().ReplaceAllStringFunc(markdown, func(found string) string {
		if found[0] == '`' {
			return found
		}
		return linkOrSpan().ReplaceAllString(found, "$1 ($2)")
	})
	var out strings.Builder
	prose := func(s string) {
		out.WriteString(strings.ReplaceAll(entity().ReplaceAllString(s, "&amp;$1"), "<", "&lt;"))
	}
	done := 0
	for _, span := range codeSpan().FindAllStringIndex(markdown, -1) {
		prose(markdown[done:span[0]])
		out.WriteString(markdown[span[0]:span[1]])
		done = span[1]
	}
	prose(markdown[done:])
	return active().ReplaceAllStringFunc(out.String(), strings.NewReplacer("<", "<\u200b", "]", "]\u200b", "@", "@\u200b").Replace)
}
