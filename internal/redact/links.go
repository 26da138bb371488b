package redact

import "strings"

// form is the syntax that ties a value to a name, from the surest to the least sure.
type form uint8

const (
	variable form = iota // NAME=value, --name=value, ?name=value: never an expression
	literal              // name = "value"
	setting              // name: value, alone on its line
	loose                // name: value, among code or prose
	mention              // the name is value, | name | value |
	adjacent             // name value
)

// needed is the evidence that a value must give of itself: the less, the more its name and the syntax say.
var needed = [...][adjacent + 1]evidence{
	password: {variable: words, literal: words, setting: words, loose: mixed, mention: mixed, adjacent: mixed},
	nickname: {variable: words, literal: words, setting: mixed, loose: mixed, mention: mixed, adjacent: mixed},
	secret:   {variable: words, literal: words, setting: mixed, loose: mixed, mention: random, adjacent: random},
	token:    {variable: words, literal: mixed, setting: mixed, loose: random, mention: random, adjacent: random},
	likely:   {variable: random, literal: random, setting: random, loose: random, mention: opaque, adjacent: opaque},
	vague:    {variable: opaque, literal: opaque, setting: opaque, loose: opaque, mention: opaque, adjacent: opaque},
}

// link is what may stand between a name, with its closing quotes, and the value.
type link struct {
	form     form
	keywords keywords // what comes first, after any spaces
	pattern  pattern
	before   pattern // what must end where the link begins
	quoted   bool    // the value must be in quotes
}

const (
	pad        = space + `*(?:\*\*` + space + `*)?` // spaces, and the end of Markdown's bold
	typeName   = `(?:&?(?i:str|string) = )`
	valueField = `"?(?i:default|defaultValue|value)"? *[:=] *`
	flagName   = `(?:^|[^\w.-])-[\w.-]+`
)

var links = [...]link{
	// Assignments
	{form: variable, keywords: "=|:-", pattern: `=|:-`, before: flagName + `|(?:^|\\[nrt]|[^\w.-])[A-Z0-9_.-]+|[?&;=][\w.-]+|[^\x00-\x7f]`},
	{form: loose, keywords: ":|=|?=|：|＝|is:", pattern: ` *(?::=|=>|\?=|is:|[:=：＝])` + pad + `(?:[|>][-+]?\r?\n\s*|` + typeName + `)?`},
	{form: loose, keywords: ":\n|:\r|=\n|=\r|= (", pattern: ` *[:=](?: \()?\s+`, quoted: true},
	{form: loose, keywords: "BY |FOR ", pattern: ` BY | FOR \S+ = `, quoted: true}, // SQL
	{form: loose, keywords: "str", pattern: ` ` + typeName},

	// A name and a value that are fields of one record: Kubernetes, Terraform, CloudFormation, XML, plists
	{form: loose, keywords: "value|android:value|type=|,|\n|\r", pattern: `[,\s]*(?:type="\w+" )?"?(?:android:)?(?i:value)"? *[:=] *`},
	{form: loose, keywords: "{|: {", pattern: `:? *\{(?:(?:[^{}]|\{[^{}]*\})*?[\s,])?` + valueField, quoted: true},
	{form: loose, keywords: ":\n|:\r", pattern: `:\s+(?:(?i:type|description|noecho|required):.*\s+)*` + valueField},
	{form: loose, keywords: ">", pattern: `>\s*(?:<!\[CDATA\[)?`, before: `<[\w:.-]+`},
	{form: mention, keywords: ">|type=|translatable=|xsi:|format|serializeas=", pattern: `(?: +[\w:]+="[^"]*")*>\s*(?:<value>|<!\[CDATA\[)?`, before: `<\w[^<>]*`},
	{form: loose, keywords: "</", pattern: `</(?i:key|name)>\s*<(?i:string|value|data)>\s*`},
	{form: mention, keywords: "</", pattern: `</\w+>:?\s*<(?:td|dd|code)>`},

	// Calls
	{form: mention, keywords: ",", pattern: `, *(?:with: |default ?= ?)?`, before: `(?:\(\\?["'][^\s(),]*|fill_in ["'][\w ]*|["']--[\w-]*)["']|\.(?:type|fill)\(\w+`, quoted: true},
	{form: mention, keywords: ").", pattern: `\)\.(?:fill|type|send_keys|[sS]endKeys|setValue|value ?= ?)\(?`, quoted: true},
	{form: mention, keywords: "(", pattern: `\(`, before: `(?i:set|with)\w+`, quoted: true},
	{form: mention, keywords: "==|!=|??|--body |--value ", pattern: ` *(?:[=!]==?|\?\?|--body|--value) *`},

	// Prose and tables
	{form: mention, keywords: "is |was |are |will be |should be |has been |set to |reset to |changed to ", pattern: ` (?:is|was|are|\w+ be|has been)? ?(?:now |still |just |\w+ to )?:?` + pad},
	{form: mention, keywords: "to ", pattern: ` to ` + pad, before: `(?i:chang|set|updat|rotat|switch|default).*`},
	{form: mention, keywords: "s |’s ", pattern: `’?s `, before: `'|[^\x00-\x7f]|\w`},
	{form: mention, keywords: "- |-> |– |— |→|⇒|…|・", pattern: ` *(?:->|- |[–—→⇒…・]+)` + pad},
	{form: mention, keywords: "は|が|を|も|って|是|为|為|就是|改|设|設|는|은", pattern: ` *(?:[はがをも는은]|って|就?是|[改设設]?[置定]?[为為成])[、，:：]?` + pad},
}

// findLinked returns the secret that follows a name on its line, or in its record.
func findLinked(s string, n name) span {
	if s[n.start] != '-' && isPlainProse(s[n.end:]) {
		return span{}
	}
	at := skipAside(s, skipBytes(s, n.end, "\"'`*]\\"))
	next := skipBytes(s, at, " \t")
	for i := range links {
		l := &links[i]
		if !l.keywords.open(s[next:]) {
			continue
		}
		if end := l.pattern.skip(s, at); end > at {
			if secret := judge(s, n, l.form, end, l.quoted); secret.found() && (l.before == "" || l.before.precedes(s, at)) {
				return secret
			}
		}
	}
	switch c := byteAt(s, next); {
	case c == '|': // a table, or a default
		return judge(s, n, mention, skipBytes(s, next, "| "), false)
	case next > at && at == n.end && s[n.start] == '-' && c != '-':
		return judge(s, n, variable, next, false)
	case strings.HasPrefix(s[next:], "　"):
		return judge(s, n, adjacent, next+len("　"), false)
	case strings.HasSuffix(s[:at], "】"):
		return judge(s, n, mention, next, false)
	case (next > at || s[at-1] >= 0x80 || c >= 0x80) && !oneOf(c, "=:(<"):
		return judge(s, n, adjacent, next, false)
	}
	return span{}
}

// skipAside passes a remark, as in "Password (staging): " and "the password for the admin is", or a closing bracket.
func skipAside(s string, at int) int {
	const (
		owner   pattern = " [a-zI]+(?: [\\w.@`'-]+){0,5}?(?::| is | was )"
		bracket pattern = ` ?[(（][^()（）\n]{1,32}[)）]\**|[】」』］]`
	)
	switch rest := s[at:]; {
	case keywords(" for | of | on | to | I | you | we | instead| here| again").open(rest):
		if near := clip(rest, glance); strings.Contains(near, ":") || strings.Contains(near, "s ") {
			if end := owner.skip(clip(s, at+glance), at); end > at {
				return at + max(strings.LastIndex(s[at:end-1], " is"), strings.LastIndex(s[at:end-1], " was"), strings.LastIndexByte(s[at:end], ':'))
			}
		}
	case keywords(" (|（|】|」|』|］").open(rest):
		return bracket.skip(s, at)
	}
	return at
}

// isPlainProse settles the usual case before any pattern runs: the clause goes on in short words of small letters.
func isPlainProse(s string) bool {
	const longestWord, longestLink = 13, 7 // in letters, and in words
	letters, spaces := 0, 0
	for at := 0; letters <= longestWord; at++ {
		switch c := byteAt(s, at); {
		case isLower(c):
			letters++
		case c == ' ' && spaces < longestLink:
			letters, spaces = 0, spaces+1
		default:
			return spaces > 0 && (c == ' ' || c == '\n' || oneOf(c, ".,") && byteAt(s, at+1) <= ' ')
		}
	}
	return false
}
