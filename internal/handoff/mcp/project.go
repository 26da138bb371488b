package mcp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/workspace"
)

// desktopClient is how Claude Desktop names itself. It starts servers in no project.
const desktopClient = "claude-ai"

// openProject decodes the call into request, and opens the project that the client started
// us in or, if there is none, the one that the request names.
func (c call) openProject(request any, name *string) (*workspace.Workspace, error) {
	if err := c.decode(request); err != nil {
		return nil, err
	}
	home, _ := workspace.OpenHome(os.Getenv, time.Now()) // a mistake in the settings is the hooks' to tell
	w, err := home.Open(".")
	if err != nil {
		return nil, err
	}
	var client string
	if info := c.ClientInfo(); info != nil {
		client = strings.ToLower(info.Name)
	}
	// In these agents the tools need no permission, so there they never leave the folder.
	_, _, confined := home.Caller()
	confined = confined || client != desktopClient && slices.ContainsFunc(agents.All(), func(a agent.Agent) bool { return strings.Contains(client, a.Name) })
	userHome, _ := os.UserHomeDir()
	nowhere := !confined && (client == desktopClient || w.Root == userHome || w.Root == filepath.Dir(w.Root))
	switch {
	case nowhere, *name != "" && !confined && !w.InGit() && w.Identity.ID == "":
		if w, err = projectNamed(home, *name); err != nil {
			return nil, err
		}
	case *name != "" && !strings.EqualFold(*name, w.Name()) && *name != w.Root:
		return nil, fmt.Errorf("only this project, %s, can be reached from here; leave project out", w.Name())
	}
	return w, w.CheckOn()
}

// projectNamed takes a project's name or, to tell two of one name apart, its path.
func projectNamed(home *workspace.Home, name string) (*workspace.Workspace, error) {
	const listed = 30
	var found []*workspace.Workspace
	var names, paths []string
	for _, w := range home.Projects() {
		if w.CheckOn() != nil {
			continue
		}
		if names = append(names, w.Name()); strings.EqualFold(name, w.Name()) || name == w.Identity.Root {
			found, paths = append(found, w), append(paths, w.Identity.Root)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("several projects are called %q; give one of these paths as project: %s", name, strings.Join(paths, ", "))
	case len(names) == 0:
		return nil, errors.New("takeover knows no project yet")
	}
	return nil, fmt.Errorf("give one of these as project: %s", strings.Join(names[:min(len(names), listed)], ", "))
}
