// Package viewer is the place to read one's work: threads, conversations,
// handovers and stored handoffs, in a browser or inside a host of MCP Apps.
//
// The page (web/) is one file that holds no data. For each address, such as
// "handoffs?tag=auth" or "thread/PROJECT/ID", it asks for a list or a document,
// as JSON. The only HTML in those comes from markdown.go.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"strings"
)

//go:embed web
var web embed.FS

// joined returns the page's files that match pattern, in the order of their names.
func joined(pattern string) string {
	names, _ := fs.Glob(web, "web/"+pattern)
	var all strings.Builder
	for _, name := range names {
		content, _ := web.ReadFile(name)
		all.Write(content)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n") // as a browser hashes it
}

func script() string { return `"use strict";` + "\n" + joined("*.js") + "start();\n" }

func style() string { return joined("*.css") }

// Page returns the page, which needs no other file.
func Page() string {
	return strings.NewReplacer("<style></style>", "<style>"+style()+"</style>", "<script></script>", "<script>"+script()+"</script>").Replace(joined("page.html"))
}

// policy is a Content-Security-Policy that lets the page run its own script and no other.
func policy() string {
	return "default-src 'none'; script-src " + hash(script()) + "; style-src " + hash(style()) +
		"; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
