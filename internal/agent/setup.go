package agent

import "takeover/internal/install"

// Setup puts takeover into an agent's files, takes it out again, and checks the result.
type Setup interface {
	// Install and Uninstall add their steps to a plan, and change nothing themselves.
	Install(plan *install.Plan) error
	Uninstall(plan *install.Plan) error
	// Inspect checks what a session started in dir would get. program is the running binary.
	Inspect(dir, program string) install.Inspection
	// Active reports whether a session started in dir has our hooks. It starts no process.
	Active(dir string) bool
	// HomeVariable names the variable that moves the agent's folder.
	HomeVariable() string
}
