// Package viewer is the page that shows the handoff store, both in a browser
// and inside a host of MCP Apps.
package viewer

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"strings"
)

var (
	//go:embed page.html
	page string
	//go:embed style.css
	style string
	//go:embed backend.js
	backendScript string
	//go:embed view.js
	viewScript string
)

func script() string { return `"use strict";` + "\n" + backendScript + viewScript }

// Page returns the page, which needs no other file.
func Page() string {
	return strings.NewReplacer("<style></style>", "<style>"+style+"</style>", "<script></script>", "<script>"+script()+"</script>").Replace(page)
}

// Policy is a Content-Security-Policy that lets the page run its own script and no other.
func Policy() string {
	return "default-src 'none'; script-src " + hash(script()) + "; style-src " + hash(style) +
		"; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n"))) // as a browser reads it
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
