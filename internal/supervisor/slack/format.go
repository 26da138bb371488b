package slack

import (
	"fmt"
	"strings"
	"unicode"

	"takeover/internal/config"
	"takeover/internal/redact"
	"takeover/internal/text"
)

const (
	// A section holds 3,000 characters. Slack does not say of which kind, so
	// this counts UTF-16 units after escaping, and leaves room for two fences.
	// The Markdown blocks of a message hold 12,000, which such a part cannot reach.
	maxPartUnits   = 2900
	maxParts       = 40
	maxFenceLength = 20
	fence          = "```"
)

// conceal removes secrets, our own tokens first.
func conceal(s config.Slack, outgoing string) string {
	for _, token := range s.Tokens() {
		outgoing = strings.ReplaceAll(outgoing, token, "[REDACTED]")
	}
	clean, _ := redact.Text(outgoing)
	return clean
}

// codeBlock keeps s literal, even if it holds a fence of its own.
func codeBlock(s string) string {
	for strings.Contains(s, "``") {
		s = strings.ReplaceAll(s, "``", "`\u200b`")
	}
	return fence + "\n" + s + "\n" + fence
}

// visible spells out the characters that could hide part of a command.
func visible(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u{%X}`, r)
		}
	}
	return out.String()
}

func escape(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(s, "&", "&amp;"), "<", "&lt;"), ">", "&gt;")
}

// split cuts s into parts that Slack accepts, at line ends where it can. A code
// block that is cut is closed, and opened again in the next part.
func split(s string) (parts []string) {
	open := ""
	for s != "" {
		if len(parts) == maxParts {
			return append(parts, "(The rest is too long for Slack. It is in the terminal.)")
		}
		end := fittingPrefix(s)
		part := s[:end]
		s = s[end:]
		if strings.TrimSpace(part) == "" {
			continue
		}
		if open != "" {
			part = open + "\n" + part
		}
		var code text.Fence
		for line := range strings.Lines(part) {
			code.Read(line)
		}
		if open = code.Open()[:min(len(code.Open()), maxFenceLength)]; open != "" && s != "" {
			part += "\n" + open
		}
		parts = append(parts, part)
	}
	return parts
}

func fittingPrefix(s string) (end int) {
	units := 0
	for i, r := range s {
		if units += text.Units(escape(string(r))); units <= maxPartUnits {
			continue
		}
		for _, boundary := range []byte("\n ") {
			if at := strings.LastIndexByte(s[:i], boundary); at > i/2 {
				return at + 1
			}
		}
		return i
	}
	return len(s)
}

// plain undoes Slack's markup of an incoming message, giving what was typed.
func plain(markup string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(markup, "<")
		inside, after, closed := strings.Cut(rest, ">")
		if !closed {
			out.WriteString(markup)
			return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(out.String())
		}
		out.WriteString(before)
		switch target, label, _ := strings.Cut(inside, "|"); {
		case label == "":
			out.WriteString(target)
		case strings.HasSuffix(target, label), strings.IndexAny(target, "@#!") == 0:
			out.WriteString(label) // Slack made the link itself
		default:
			out.WriteString(label + " (" + target + ")")
		}
		markup = after
	}
}
