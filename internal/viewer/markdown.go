package viewer

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	source "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"takeover/internal/handover"
)

// maxCells bounds a table, whose short rows are filled out to the width of its header.
const maxCells = 100_000

// markdownParser has no rule for HTML, which therefore stays text. So do definitions
// of links, which could not reach the other pieces of a long text.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser())...),
		parser.WithExtensions(extension.NewLinkifyParser(), extension.NewTaskListItemParser(), extension.NewTableParser()),
	)
})

// inOrder spaces priorities as the library's extensions expect.
func inOrder[T any](parsers ...T) (ordered []util.PrioritizedValue[T]) {
	for i, p := range parsers {
		ordered = append(ordered, util.Prioritized(p, 100*(i+1)))
	}
	return ordered
}

var markdownRenderer = sync.OnceValue(func() html.Renderer {
	return html.New(
		html.WithHardWraps(), // in a chat, a new line is meant
		html.WithExtensions(extension.NewTaskListItemHTMLRenderer(),
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))), // the policy allows no style attribute
	)
})

// render returns HTML that runs nothing and fetches nothing, whatever the text holds.
func render(text string) string {
	src, columns := []byte(text), 0
	for line := range strings.Lines(text) {
		columns = max(columns, strings.Count(line, "|"))
	}
	if columns*strings.Count(text, "\n") > maxCells {
		return "<pre>" + string(util.EscapeHTML(src)) + "</pre>"
	}
	root := markdownParser().Parse(src)
	var nodes []ast.Node
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range nodes {
		switch node := node.(type) {
		case *ast.Image:
			link := ast.NewLink(node.Destination)
			link.AppendChild(plainText("image: "))
			for node.HasChildren() {
				link.AppendChild(node.FirstChild())
			}
			node.Parent().ReplaceChild(node, link)
			tameLink(link, link.Destination.Value(src), " ("+link.Destination.Value(src)+")")
		case *ast.Link:
			tameLink(node, node.Destination.Value(src), " ("+node.Destination.Value(src)+")")
		case *ast.AutoLink:
			tameLink(node, node.Destination.Value(src), node.Label.Value(src))
		case *ast.Text:
			colour(node, handover.PriorityOf(node.Value.Value(src)))
		}
	}
	var out bytes.Buffer
	_ = markdownRenderer().Render(&out, src, root) // a buffer takes everything
	return out.String()
}

// tameLink has a link to the web open in a new tab. Any other becomes its words, then asText.
func tameLink(link ast.Node, destination, asText string) {
	if scheme, _, ok := strings.Cut(strings.ToLower(destination), "://"); ok && (scheme == "http" || scheme == "https") {
		setAttribute(link, "target", "_blank")
		setAttribute(link, "rel", "noopener noreferrer")
		return
	}
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(link, link.FirstChild())
	}
	parent.ReplaceChild(link, plainText(asText))
}

// colour gives the class of a priority to the paragraph, item, heading or row that holds its first mark.
func colour(mark ast.Node, priority handover.Priority) {
	var class string
	switch priority {
	case handover.Critical:
		class = "critical"
	case handover.Important:
		class = "important"
	case handover.Info:
		class = "info"
	case handover.Reference:
		class = "reference"
	}
	if class == "" {
		return
	}
	line := mark
	for _, inline := line.(ast.InlineNode); inline; _, inline = line.(ast.InlineNode) {
		line = line.Parent()
	}
	if line.Kind() == ast.KindParagraph && html.IsInTightBlock(line) || line.Kind() == tables.KindTableCell {
		line = line.Parent()
	}
	if _, coloured := line.Attribute("class"); !coloured || priority == handover.Critical {
		setAttribute(line, "class", class)
	}
}

func plainText(text string) ast.Node {
	return ast.NewText(source.NewSingleLineValueFromString(text, source.IdentityDecoder))
}

func setAttribute(node ast.Node, name, value string) {
	node.SetAttribute(name, source.NewMultiLineValueFromString(value, source.IdentityDecoder))
}
