// Package logtext picks text out of the records of a log: strings from JSON, and
// the user's words from the markup that clients put around them. It stores nothing.
package logtext

import (
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Content decodes a message's content, which is a string or a list of blocks with text.
func Content(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	return strings.Join(Texts(content), "\n")
}

// Texts returns the text of each block in a list that has any.
func Texts(blocks gjson.Result) []string {
	var texts []string
	for _, block := range blocks.ForEach {
		if text := block.Get("text").Str; text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Head cuts JSON after n bytes and closes the string there, so that the start
// of a long value can be had without decoding the rest.
func Head(json string, n int) string {
	if len(json) <= n {
		return json
	}
	return json[:n] + ` "}`
}

// Hash stands for a text or an ID that only has to be recognised again.
func Hash(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }

// Identifier returns the name or ID that s starts with. It is safe in a file name.
func Identifier(s string) string {
	const longest = 64
	s = s[:min(len(s), longest)]
	end := strings.IndexFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	})
	if end >= 0 {
		s = s[:end]
	}
	return strings.Clone(s)
}

// IsUUID reports whether s has the shape of a UUID.
func IsUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && strings.Trim(s, "0123456789abcdefABCDEF-") == ""
}

// Number reads the integer that s starts with, or gives 0.
func Number(s string) int {
	if s == "" || s[0] != '-' && (s[0] < '0' || s[0] > '9') {
		return 0
	}
	n, _ := strconv.Atoi(Identifier(s))
	return n
}
