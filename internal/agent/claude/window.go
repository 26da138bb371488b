package claude

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/agent"
	"takeover/internal/config"
	"takeover/internal/process"
	"takeover/internal/safefile"
)

// Claude Code's context windows and the room it keeps free, in tokens.
const (
	standardWindow = 200_000
	largeWindow    = 1_000_000
	// defaultWindow is where the clients that report the model's window compact, unless that was extended.
	defaultWindow  = 400_000
	replyReserve   = 20_000
	compactReserve = 33_000

	maxSettingsBytes = 4 << 20
)

// CompactsAt returns the fill at which the client will compact. No hook is told. What the user
// chose comes first, then what the client was seen to do, and only then what it did when we last looked.
func (hooks) CompactsAt(of agent.Context, env agent.Env) int {
	window, chosen := modelWindow(of, env), chosenWindow(of, env)
	percent, _ := strconv.ParseFloat(env("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"), 64)
	threshold := func(window int) int {
		if percent > 0 {
			return min(window-compactReserve, int(float64(window-replyReserve)*percent/100))
		}
		return window - compactReserve
	}
	usual := window
	if of.Window > 0 && !isExtended(modelOf(of)) {
		usual = min(window, defaultWindow)
	}
	switch {
	case chosen > compactReserve:
		return threshold(min(window, chosen))
	case percent > 0:
		return threshold(usual)
	}
	return of.Corrected(threshold(usual), threshold(window))
}

func modelWindow(of agent.Context, env agent.Env) int {
	if of.Window > 0 {
		return of.Window
	}
	if window, err := strconv.Atoi(env("CLAUDE_CODE_MAX_CONTEXT_TOKENS")); err == nil && window > compactReserve {
		return window
	}
	disabled, _ := config.ParseSwitch("", env("CLAUDE_CODE_DISABLE_1M_CONTEXT"), false)
	if of.Fill > standardWindow || !disabled && (isLarge(modelOf(of)) || isExtended(modelOf(of))) {
		return largeWindow
	}
	return standardWindow
}

// modelOf returns the model as it was asked for, which a log may give without its "[1m]".
func modelOf(of agent.Context) string {
	if of.Model == "" || strings.HasPrefix(of.StartModel, of.Model+"[") {
		return strings.ToLower(of.StartModel)
	}
	return strings.ToLower(of.Model)
}

// isExtended is true of a model that has the large window only because it was asked for.
func isExtended(model string) bool { return strings.Contains(model, "[1m]") && !isLarge(model) }

// isLarge is true from Opus 4.7 on.
func isLarge(model string) bool {
	if strings.Contains(model, "opus-4-7") || strings.Contains(model, "opus-4-8") {
		return true
	}
	model, _, _ = strings.Cut(model, "[")
	_, name, _ := strings.Cut(model, "claude-")
	for part := range strings.SplitSeq(name, "-") {
		if generation, err := strconv.Atoi(part); err == nil {
			return generation >= 5
		}
	}
	return false
}

// chosenWindow returns the auto-compact window in the environment, the flags or the settings, or 0.
func chosenWindow(of agent.Context, env agent.Env) int {
	if window, err := strconv.Atoi(env("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); err == nil {
		return window
	}
	args := process.Arguments(of.Client.PID)
	for i, arg := range args {
		value, ok := strings.CutPrefix(arg, "--autocompact=")
		if arg == "--autocompact" && i+1 < len(args) {
			value, ok = args[i+1], true
		}
		if ok {
			return tokensIn(value)
		}
	}
	user, _ := Dir("settings.json")
	for _, path := range []string{
		filepath.Join(of.Launch, ".claude", "settings.local.json"),
		filepath.Join(of.Launch, ".claude", "settings.json"),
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
