package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/brief"
	"takeover/internal/install"
	"takeover/internal/project"
	"takeover/internal/session"
	"takeover/internal/text"
)

func (c *call) sessionStart() error {
	source := session.Source(cmp.Or(c.in.Source, string(session.Startup)))
	c.project.LockWait = startWait
	c.fail(exposeProgram())
	record, err := c.update(func(r *session.Record) {
		r.Model = cmp.Or(c.in.Model, r.Model)
		if source == session.Compact {
			r.Compacted, r.Nudged, r.Deferred = c.now, false, false
			return
		}
		r.Enter(session.Idle, c.now)
		r.Since, r.Cleared, r.Restarted = c.now, false, false
	})
	c.fail(err)
	if source == session.Compact && !record.Headless {
		c.out.Specific.AdditionalContext, err = c.project.Recap(record, c.config.Capture, compactPatience)
		return err
	}
	c.deliver(c.project.Begin(project.Arrival{Session: record, Source: source, Capture: c.config.Capture, Now: c.now}))
	return nil
}

var compactPatience = project.Patience{Transcript: 3 * time.Second, Git: time.Second}

func (c *call) deliver(delivery *project.Delivery) {
	c.out.Specific.AdditionalContext = delivery.Context
	style := brief.Style{Colour: os.Getenv("NO_COLOR") == ""}
	for _, delivered := range delivery.Briefs {
		c.out.tell(delivered.Notice(c.now, style, delivered.Cut))
	}
	for _, pointer := range delivery.Pointers {
		c.out.tell(pointer.PointerNotice(c.now, pointer.Why))
	}
	if delivery.More > 0 {
		c.out.tell(fmt.Sprintf("📎 And at least %d more; takeover list shows them.", delivery.More))
	}
	for _, notice := range delivery.Notices {
		c.out.tell(notice)
	}
	if delivery.Unmarked != nil {
		c.out.tell("takeover: " + text.Printable(delivery.Unmarked.Error()))
	}
	c.fail(delivery.Failures...)
}

// exposeProgram puts this binary on the Bash tool's PATH, so that the command
// which a pointer names works wherever takeover was installed.
func exposeProgram() error {
	envFile := os.Getenv("CLAUDE_ENV_FILE")
	if envFile == "" {
		return nil
	}
	program, err := install.Program()
	if err != nil {
		return err
	}
	dir := filepath.Dir(program)
	if slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir) {
		return nil
	}
	// Git Bash spells C:\bin as /c/bin.
	if drive := filepath.VolumeName(dir); strings.HasSuffix(drive, ":") {
		dir = "/" + strings.ToLower(drive[:1]) + filepath.ToSlash(dir[len(drive):])
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "export PATH=\"$PATH\":%s\n", install.ShellQuote(dir))
	return cmp.Or(err, file.Close())
}
