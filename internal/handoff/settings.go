package handoff

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"takeover/internal/config"
)

// Limits that no variable changes.
const (
	maxOriginBytes     = 4096     // from_ai and from_project
	maxMetadataBytes   = 16 << 20 // all of a record but its conversation; merges add comments up
	maxLoadMessages    = 10000
	defaultSearchLimit = 20
	MaxSearchLimit     = 100
	maxSetting         = 1 << 40 // keeps sums of limits, and milliseconds as a Duration, from overflowing
	retention          = 30 * 24 * time.Hour
	maxTrashBytes      = 1 << 30 // of overwritten and evicted versions
	lockWait           = 30 * time.Second
)

// Limits bounds what a store takes. Lengths are in UTF-16 units.
type Limits struct {
	Count             int // 0 for no limit
	ConversationBytes int
	SummaryBytes      int
	TitleLength       int
	KeyLength         int
	NextActionBytes   int
	Tags              int
	TagLength         int
	CommentBytes      int
	Comments          int
	AuthorLength      int
}

// RequestBytes is the size of the largest JSON request that can be within the limits.
func (l Limits) RequestBytes() int {
	const worstEscape, otherFields = len(`\u0000`), 32 << 10
	return worstEscape * (l.ConversationBytes + l.SummaryBytes + l.NextActionBytes + l.CommentBytes + otherFields)
}

// Retry bounds the attempts to reach a server.
type Retry struct {
	Count                 int
	First, Longest, Total time.Duration
}

// Settings are the HANDOFF_* variables.
type Settings struct {
	Limits
	Server       string // empty for the shared folder, PrivateServer, or a URL
	Token        string
	NoRedact     bool
	Audit        bool
	Retry        Retry
	FetchTimeout time.Duration
	IdleTTL      time.Duration
}

// PrivateServer is the value of HANDOFF_SERVER that asks for a throwaway store.
const PrivateServer = "none"

// ReadSettings reads the environment. A bad value gets its default and a warning.
func ReadSettings() (Settings, []error) {
	var env environment
	settings := Settings{
		Limits: Limits{
			Count:             env.number("HANDOFF_MAX_COUNT", 0, 0),
			ConversationBytes: env.number("HANDOFF_MAX_CONVERSATION_BYTES", 1<<20, 1),
			SummaryBytes:      env.number("HANDOFF_MAX_SUMMARY_BYTES", 10<<10, 1),
			TitleLength:       env.number("HANDOFF_MAX_TITLE_LENGTH", 200, 1),
			KeyLength:         env.number("HANDOFF_MAX_KEY_LENGTH", 100, 1),
			NextActionBytes:   env.number("HANDOFF_MAX_NEXT_ACTION_BYTES", 2<<10, 1),
			Tags:              env.number("HANDOFF_MAX_TAGS", 20, 1),
			TagLength:         env.number("HANDOFF_MAX_TAG_LENGTH", 50, 1),
			CommentBytes:      env.number("HANDOFF_MAX_COMMENT_BYTES", 10000, 1),
			Comments:          env.number("HANDOFF_MAX_COMMENTS_PER_HANDOFF", 50, 1),
			AuthorLength:      env.number("HANDOFF_MAX_COMMENT_AUTHOR_LENGTH", 100, 1),
		},
		Server:   strings.TrimSpace(os.Getenv("HANDOFF_SERVER")),
		Token:    strings.TrimSpace(os.Getenv("HANDOFF_TOKEN")),
		NoRedact: !env.on("HANDOFF_REDACT", true),
		Audit:    env.on("HANDOFF_AUDIT", false),
		Retry: Retry{
			Count:   env.number("HANDOFF_RETRY_COUNT", 10, 0),
			First:   env.milliseconds("HANDOFF_RETRY_INITIAL_INTERVAL", 500, 1),
			Longest: env.milliseconds("HANDOFF_RETRY_INTERVAL", 5000, 1),
			Total:   env.milliseconds("HANDOFF_RETRY_MAX_TOTAL", 30000, 1),
		},
		FetchTimeout: env.milliseconds("HANDOFF_FETCH_TIMEOUT", 30000, 1),
		IdleTTL:      env.milliseconds("HANDOFF_SERVER_TTL", 86400000, 0),
	}
	if strings.EqualFold(settings.Server, PrivateServer) {
		settings.Server = PrivateServer
	}
	return settings, env.warnings
}

type environment struct{ warnings []error }

// number reads the leading digits, as conversation-handoff-mcp does, so that "500ms" keeps working.
func (e *environment) number(name string, fallback, least int) int {
	value := strings.TrimSpace(os.Getenv(name))
	if value == "" {
		return fallback
	}
	rest := strings.TrimLeft(value, "+0123456789")
	n, err := strconv.Atoi(strings.TrimSuffix(value, rest))
	usable := err == nil && n >= least
	if !usable {
		n = fallback
	}
	if !usable || rest != "" {
		e.warnings = append(e.warnings, fmt.Errorf("%s is %q, not a whole number from %d up; using %d", name, value, least, n))
	}
	return int(min(int64(n), maxSetting))
}

func (e *environment) milliseconds(name string, fallback, least int) time.Duration {
	return time.Duration(e.number(name, fallback, least)) * time.Millisecond
}

func (e *environment) on(name string, fallback bool) bool {
	on, err := config.ParseSwitch(name, os.Getenv(name), fallback)
	if err != nil {
		e.warnings = append(e.warnings, err)
	}
	return on
}
