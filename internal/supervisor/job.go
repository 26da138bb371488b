package supervisor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"takeover/internal/agent/claude"
	processes "takeover/internal/process"
)

// stopJob ends the background job to which the conversation has moved, if it has.
// Otherwise the next client would only show that job, and nothing would have been restarted.
func (s *Supervisor) stopJob(moved claude.Report) error {
	if moved.Job == "" {
		return nil
	}
	path, err := claude.FindProgram()
	if err != nil {
		return err
	}
	worker := processes.Of(moved.Worker)
	ctx, cancel := context.WithTimeout(context.Background(), exitWait)
	defer cancel()
	stop := exec.CommandContext(ctx, path, claude.StopArgs(moved.Job)...)
	stop.Env = childEnvironment(os.Environ(), s.options.Secrets)
	_ = stop.Run() // it returns before the job has ended, and fails for one that has
	for worker.Liveness() == processes.Alive {
		if ctx.Err() != nil {
			return fmt.Errorf("its background session %s did not stop", moved.Job)
		}
		time.Sleep(pollInterval)
	}
	return nil
}
