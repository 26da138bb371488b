// Package templates holds the commands that takeover gives to an agent. They name no agent.
package templates

import (
	_ "embed"
	"strings"
)

// Marker is in every command file of ours, and tells it from a user's own of the same name.
const Marker = "<!-- takeover: installed command, replaced on upgrade -->"

// Arguments stands in a command's last line for what was typed after its name.
const Arguments = "$ARGUMENTS"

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

// Command is one of our commands.
type Command struct{ Name, Text string }

// Commands lists them.
func Commands() []Command { return []Command{{"handover", Handover}, {"takeover", Takeover}} }

// Skill returns the command as a SKILL.md, which must name itself.
func (c Command) Skill() string { return strings.Replace(c.Text, "\n", "\nname: "+c.Name+"\n", 1) }

// ArgumentLabel returns the words before Arguments on its line.
func (c Command) ArgumentLabel() string {
	before, _, _ := strings.Cut(c.Text, Arguments)
	return strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
}
