package session

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/config"
	"takeover/internal/safefile"
)

// Claude Code's context windows and the room it keeps free, in tokens.
const (
	standardWindow = 200_000
	largeWindow    = 1_000_000
	replyReserve   = 20_000
	compactReserve = 33_000

	maxSettingsBytes = 4 << 20
)

// CompactThreshold works out the fill at which Claude Code will compact. No hook
// is told, so it comes from the model, the fill seen so far, the environment and
// flags, the settings for the folder the client was launched in, and where the session
// last compacted.
func (r *Record) CompactThreshold(model string, fill int, launchDir string) int {
	window := standardWindow
	disabled, _ := config.ParseSwitch("", os.Getenv("CLAUDE_CODE_DISABLE_1M_CONTEXT"), false)
	if fill > standardWindow || !disabled && r.hasLargeWindow(model) {
		window = largeWindow
	}
	if chosen := r.chosenWindow(launchDir); chosen > compactReserve {
		window = min(window, chosen)
	}
	threshold := window - compactReserve
	if percent, err := strconv.ParseFloat(os.Getenv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"), 64); err == nil && percent > 0 {
		threshold = min(threshold, int(float64(window-replyReserve)*percent/100))
	}
	// One huge tool result can force a compaction from a low fill, which says nothing.
	if r.CompactsAt > standardWindow/4 && fill <= r.CompactsAt && r.CompactsAt < threshold/2 {
		return r.CompactsAt
	}
	return threshold
}

// hasLargeWindow is true of the fifth generation on, and of models asked for with "[1m]".
func (r *Record) hasLargeWindow(model string) bool {
	if model == "" || strings.HasPrefix(r.Model, model+"[") {
		model = r.Model
	}
	if strings.Contains(strings.ToLower(model), "[1m]") {
		return true
	}
	_, name, _ := strings.Cut(model, "claude-")
	for part := range strings.SplitSeq(name, "-") {
		if generation, err := strconv.Atoi(part); err == nil {
			return generation >= 5
		}
	}
	return false
}

func (r *Record) chosenWindow(launchDir string) int {
	if window, err := strconv.Atoi(os.Getenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); err == nil {
		return window
	}
	args := arguments(r.Process.PID)
	for i, arg := range args {
		value, ok := strings.CutPrefix(arg, "--autocompact=")
		if arg == "--autocompact" && i+1 < len(args) {
			value, ok = args[i+1], true
		}
		if ok {
			return tokensIn(value)
		}
	}
	user, _ := config.ClaudeDir("settings.json")
	for _, path := range []string{
		filepath.Join(launchDir, ".claude", "settings.local.json"),
		filepath.Join(launchDir, ".claude", "settings.json"),
		user,
	} {
		settings, _ := safefile.ReadLimited(path, maxSettingsBytes)
		if window := gjson.GetBytes(settings, "autoCompactWindow").Int(); window > 0 {
			return int(window)
		}
	}
	return 0
}

// tokensIn reads a window as --autocompact takes it: 200000, 200k, 1m, or 200 for thousands.
func tokensIn(value string) int {
	value = strings.ToLower(value)
	n, _ := strconv.ParseFloat(strings.TrimRight(value, "km"), 64)
	switch {
	case strings.HasSuffix(value, "m"):
		n *= 1e6
	case strings.HasSuffix(value, "k"), n <= 1000:
		n *= 1e3
	}
	return int(n)
}
