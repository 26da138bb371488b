// Package redact removes secrets from text before it is stored or delivered.
package redact

import (
	"regexp"
	"sync"
)

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s:-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]*(?:-----END [A-Z ]*PRIVATE KEY-----)?)` +
		`|\b(?:sk-ant-|sk-proj-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk_live_|AIza|npm_)[\w-]{20,}` +
		`|\bA[KS]IA[A-Z0-9]{16}\b|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+` +
		`|(://[^\s:/@]*:)[^\s/@\[$]+(@)` +
		`|((?:PASSWORD|SECRET|TOKEN|API_KEY)=|Bearer )[\w+/=!.-]{8,}`)
})

// Text returns s with each secret replaced by a marker, and how many there were.
func Text(s string) (clean string, count int) {
	count = len(pattern().FindAllStringIndex(s, -1))
	if count == 0 {
		return s, 0
	}
	return pattern().ReplaceAllString(s, "${1}${3}[REDACTED:secret]${2}"), count
}
