// Package doctor checks that takeover works on this machine, and names the fix
// for what does not. It changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/config"
	"takeover/internal/events"
	"takeover/internal/install"
	"takeover/internal/supervisor/slack"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

const (
	failuresShown = 5
	slackWait     = 10 * time.Second
)

// Report is the outcome of all checks.
type Report struct {
	Problems int               `json:"problems"`
	Findings []install.Finding `json:"findings"`
}

// Run checks what a session started in dir would get: in one agent if only is given, and
// otherwise in each that is set up. program is the running binary.
func Run(dir, program string, only *agent.Agent, now time.Time) Report {
	var r Report
	if only != nil {
		r.checkAgent(*only, only.Setup.Inspect(dir, program))
	} else {
		r.checkAgents(dir, program)
	}
	r.checkState()
	r.checkConfig()
	r.checkHandovers(dir)
	r.checkFailures(now)
	return r
}

// checkAgents finds no fault with an agent that is not set up, unless none is.
func (r *Report) checkAgents(dir, program string) {
	for _, a := range agents.All() {
		inspection := a.Setup.Inspect(dir, program)
		if !inspection.Absent || a.Name == agents.Default().Name && len(agents.Active(dir)) == 0 {
			r.checkAgent(a, inspection)
		}
	}
}

func (r *Report) checkAgent(a agent.Agent, inspection install.Inspection) {
	if inspection.Start.Command != "" {
		checkDelivery(&inspection)
	}
	for _, finding := range inspection.Findings {
		if a.Name != agents.Default().Name {
			finding.Check = a.Title + ": " + finding.Check
		}
		r.add(finding.Check, finding.Status, finding.Detail, finding.Fix)
	}
}

func (r *Report) add(check string, status install.Status, detail, fix string) {
	if status == install.Problem {
		r.Problems++
	}
	r.Findings = append(r.Findings, install.Finding{Check: check, Status: status, Detail: detail, Fix: fix})
}

func (r *Report) checkState() {
	const check = "State folder"
	dir, err := config.StateDir()
	if err != nil {
		r.add(check, install.Problem, err.Error(), "set HOME or TAKEOVER_HOME")
		return
	}
	// One run under sudo leaves folders that belong to root.
	dirs := []string{dir}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(dir, entry.Name()))
		}
	}
	for _, dir := range dirs {
		if err := tryWriting(dir); err != nil {
			r.add(check, install.Problem, fmt.Sprintf("cannot write in %s: %v", dir, err),
				"make it a folder of yours with free space, or set TAKEOVER_HOME to one")
			return
		}
	}
	r.add(check, install.OK, dir, "")
}

// tryWriting tries the nearest folder that exists, since hooks create the rest.
func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".doctor")
	if _, gone := os.Lstat(dir); errors.Is(gone, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		return tryWriting(filepath.Dir(dir))
	}
	if err == nil {
		_, err = file.WriteString("a full disk refuses this")
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (r *Report) checkConfig() {
	settings, err := config.Load()
	if err != nil {
		r.add("Configuration", install.Problem, err.Error(), "correct or remove that setting")
	}
	if slack.Configured(settings.Slack) {
		r.checkSlack(settings.Slack)
	}
}

func (r *Report) checkSlack(settings config.Slack) {
	const check = "Slack"
	ctx, cancel := context.WithTimeout(context.Background(), slackWait)
	defer cancel()
	findings := slack.Check(ctx, settings)
	for _, finding := range findings {
		r.add(check, install.Problem, finding.Problem, finding.Fix)
	}
	if len(findings) == 0 {
		r.add(check, install.OK, "both tokens work in workspace "+settings.Team, "")
	}
}

func (r *Report) checkHandovers(dir string) {
	const check = "Handovers"
	home, _ := workspace.OpenHome(os.Getenv, time.Now()) // the settings have a check of their own
	p, err := home.Open(dir)
	if err != nil {
		r.add(check, install.Problem, err.Error(), "run takeover doctor in a folder that you can read")
		return
	}
	for _, problem := range p.Problems() {
		r.add(check, install.Problem, problem, "correct the file; its other entries still work")
	}
}

// checkFailures gives notes, because what caused a failure may be long gone.
func (r *Report) checkFailures(now time.Time) {
	const check = "Hook failures"
	recent, err := events.RecentFailures()
	if err != nil {
		r.add(check, install.Note, "cannot read the log: "+err.Error(), "")
		return
	}
	var shown []string
	for _, failure := range slices.Backward(recent) {
		if len(shown) < failuresShown && !slices.Contains(shown, failure.Message) {
			shown = append(shown, failure.Message)
			r.add(check, install.Note, fmt.Sprintf("%s, in %s: %s", text.Age(failure.At, now), failure.Where, failure.Message), "")
		}
	}
	if len(shown) == 0 {
		r.add(check, install.OK, "none in the last week", "")
	}
}
