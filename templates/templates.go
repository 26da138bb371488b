// Package templates holds the slash commands that takeover gives to Claude Code.
package templates

import _ "embed"

// Marker is in every command file of ours, and tells it from a user's own of the same name.
const Marker = "<!-- takeover: installed command, replaced on upgrade -->"

// Handover is the /handover command.
//
//go:embed commands/handover.md
var Handover string

// Takeover is the /takeover command.
//
//go:embed commands/takeover.md
var Takeover string

// Nudge asks for a handover before the context window fills. The person sees
// it too, so it is much shorter than Handover.
//
//go:embed nudge.md
var Nudge string
