package redact

import "strings"

// argument is how a command's flag carries its secret.
type argument uint8

const (
	alone    argument = iota // -p SECRET or -pSECRET
	attached                 // only -pSECRET: a word after a space is something else
	withUser                 // -u user:SECRET
	cookies                  // -b name=SECRET
)

// commandFlags are the flags that hold a secret only in certain commands.
var commandFlags = [...]struct {
	flag     string
	commands wordList
	argument argument
}{
	{"-u", " curl ", withUser},
	{"-U", " curl ", withUser},
	{"--user", " curl ", withUser},
	{"--proxy-user", " curl ", withUser},
	{"-b", " curl ", cookies},
	{"-a", " http https xh ", withUser},
	{"-a", " redis valkey ", alone},
	{"-p", " mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb 7z rar unrar ", attached},
	{"-p", " sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport ", alone},
	{"-P", " sqlcmd bcp zip unzip mosquitto ", alone},
	{"-w", " ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ", alone},
}

// findCommandPassword is called on the space before a flag.
func findCommandPassword(s string, at int) span {
	for _, rule := range &commandFlags {
		if !strings.HasPrefix(s[at+1:], rule.flag) {
			continue
		}
		flagEnd := at + 1 + len(rule.flag)
		from := skip(s, flagEnd, " =")
		if rule.argument == attached && from > flagEnd || byteAt(s, from) == '-' {
			continue
		}
		value := readValue(s, from, false)
		if value.end-value.start < 3 || !inCommand(s, at, rule.commands) {
			continue
		}
		switch text := s[value.start:value.end]; rule.argument {
		case cookies:
			return findCookies(s, value.start)
		case withUser:
			return findLogin(s, value.span)
		default:
			isPorts := strings.Contains(text, ":") && strings.Trim(text, "0123456789:.") == ""
			if !isPorts && !proseWords.has(text) {
				return literalPassword(s, value.start, value.end)
			}
		}
	}
	return span{}
}

// findPipedPassword catches what is echoed to a program that reads a password.
func findPipedPassword(s string, at int) span {
	from := at + len("echo ")
	value := readValue(s, from+prefixLength(s[from:], "-n "), false)
	pipe := skip(s, value.end, `"' `)
	if byteAt(s, pipe) != '|' {
		return span{}
	}
	reader, _, _ := strings.Cut(clip(s[pipe:], window), "\n")
	reader, _, _ = strings.Cut(reader, "&&")
	if !containsAny(reader, "--password-stdin", "sudo -S", "--with-token", " secret put ", " secret set ") {
		return span{}
	}
	return literalPassword(s, value.start, value.end)
}

// findLogin judges user:password, or a token given as the user with no password.
func findLogin(s string, login span) span {
	user, _, hasPassword := strings.Cut(s[login.start:login.end], ":")
	colon := login.start + len(user)
	if byteAt(s, colon) != ':' {
		return span{}
	}
	if inner := readValue(s, colon+1, false); inner.quoted && !hasPassword {
		return literalPassword(s, inner.start, inner.end)
	}
	if colon+1 < login.end {
		return literalPassword(s, colon+1, login.end)
	}
	if weigh(user) >= random {
		return span{login.start, colon, "token"}
	}
	return span{}
}

// inCommand reports whether one of commands is the nearest program named before at.
func inCommand(s string, at int, commands wordList) bool {
	const (
		otherPrograms wordList = " ssh scp sftp rsync mkdir cp docker psql "
		loginPrograms wordList = " docker podman buildah skopeo registry az acr oc cf "
	)
	for limit := max(0, at-2*window); at > limit; at-- {
		switch c := s[at-1]; {
		case c == '\n' && !strings.HasSuffix(strings.TrimSuffix(s[:at-1], "\r"), `\`), c == '`':
			return false
		case oneOf(c, "|;&") && byteAt(s, at) == ' ' && (c != ';' || !isAlnum(byteAt(s, at+1))):
			return false
		case isAlnum(c):
			start := runStart(s, at, "")
			if before := byteAt(s, start-1); oneOf(byteAt(s, at), " -_") && !oneOf(before, "-_.=") && !isUpper(s[start]) {
				switch word := s[start:at]; {
				case otherPrograms.has(word), word == "login" && !loginPrograms.has(lastWord(s[:start])):
					return false
				case commands.has(word), before == '\\' && commands.has(word[1:]):
					return true
				}
			}
			at = start + 1
		}
	}
	return false
}
