// Package agent says what a coding agent must supply to take part: how its logs
// are read, how its hooks speak, and how it is set up. Each agent is one folder
// beneath this one, and package agents lists them. It stores nothing.
package agent

// Agent is one coding agent.
type Agent struct {
	Name  string // as --agent takes it, and as records store it
	Title string // for people
	Logs  Logs
	Hooks Hooks
	Setup Setup
}
