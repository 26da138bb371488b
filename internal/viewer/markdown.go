package viewer

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"takeover/internal/handover"
)

// maxCells bounds a table, whose short rows are filled out to the width of its header.
const maxCells = 100_000

// markdown has no parser for HTML, which therefore stays text. So do definitions
// of links, which could not reach the other pieces of a long text.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	isHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), isHTML)...),
			parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), isHTML)...),
		)),
		goldmark.WithExtensions(extension.Linkify, extension.TaskList,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))), // the policy allows no style attribute
		goldmark.WithRendererOptions(html.WithHardWraps()), // in a chat, a new line is meant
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
	root := markdown().Parser().Parse(source.NewReader(src))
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
			link := ast.NewLink()
			link.Destination = node.Destination
			link.AppendChild(link, ast.NewString([]byte("image: ")))
			for node.HasChildren() {
				link.AppendChild(link, node.FirstChild())
			}
			node.Parent().ReplaceChild(node.Parent(), node, link)
			tameLink(link, link.Destination, slices.Concat([]byte(" ("), link.Destination, []byte(")")))
		case *ast.Link:
			tameLink(node, node.Destination, slices.Concat([]byte(" ("), node.Destination, []byte(")")))
		case *ast.AutoLink:
			tameLink(node, node.URL(src), node.Label(src))
		case *ast.Text:
			colour(node, handover.PriorityOf(string(node.Value(src))))
		}
	}
	var out bytes.Buffer
	_ = markdown().Renderer().Render(&out, src, root) // a buffer takes everything
	return out.String()
}

// tameLink has a link to the web open in a new tab. Any other becomes its words, then asText.
func tameLink(link ast.Node, destination, asText []byte) {
	if scheme, _, ok := strings.Cut(strings.ToLower(string(destination)), "://"); ok && (scheme == "http" || scheme == "https") {
		link.SetAttributeString("target", "_blank")
		link.SetAttributeString("rel", "noopener noreferrer")
		return
	}
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.ReplaceChild(parent, link, ast.NewString(asText))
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
	if class == "" || mark.Parent().Kind() == ast.KindCodeSpan {
		return
	}
	line := mark
	for line.Type() == ast.TypeInline {
		line = line.Parent()
	}
	if line.Kind() == ast.KindTextBlock || line.Kind() == tables.KindTableCell {
		line = line.Parent()
	}
	if _, coloured := line.AttributeString("class"); !coloured || priority == handover.Critical {
		line.SetAttributeString("class", class)
	}
}
