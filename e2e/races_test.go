//go:build e2e && linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"takeover/e2e/rig"
)

const rivals = 20

func together(count int, work func(i int)) {
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { work(i) })
	}
	all.Wait()
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	w := withTakeover(t)
	players := make([]*player, rivals/2)
	for i := range players {
		players[i] = newPlayer(t, w)
		players[i].start()
		players[i].prompt("/handover")
	}
	lines := make([]string, rivals)
	together(rivals, func(i int) {
		var markdown string
		markdown, lines[i] = note(fmt.Sprint("writer ", i))
		if i < len(players) {
			players[i].fire(hookEvent{Name: "Stop", Reply: markdown})
		} else if result := tryWrite(w, markdown); result.Status != 0 {
			t.Errorf("writer %d: %+v", i, result)
		}
	})
	file := w.ReadFile(handoverFile)
	rig.Contains(t, handoverFile, file, lines...)
	if count := strings.Count(file, unreadFlag); count != rivals {
		t.Errorf("%d unread entries, want %d", count, rivals)
	}
}

func TestOneOfConcurrentStartsClaims(t *testing.T) {
	leavings := map[string]func(*testing.T, *rig.World){
		"written": func(_ *testing.T, w *rig.World) { writeEntry(w, sampleHandover+taskFile+"\n") },
		"given back": func(t *testing.T, w *rig.World) {
			writeEntry(w, sampleHandover+taskFile+"\n")
			p := newPlayer(t, w)
			p.start()
			p.crash()
		},
		"automatic": func(t *testing.T, w *rig.World) {
			p := newPlayer(t, w)
			p.start()
			p.prompt(taskRequest)
			p.edit(taskFile)
			p.crash()
		},
	}
	for name, leave := range leavings {
		t.Run(name, func(t *testing.T) {
			w := withTakeover(t)
			leave(t, w)
			players, briefs := make([]*player, rivals), make([]string, rivals)
			for i := range players {
				players[i] = newPlayer(t, w)
			}
			together(rivals, func(i int) { briefs[i] = players[i].start().Specific.Model })
			claims := 0
			for _, brief := range briefs {
				if strings.Contains(brief, taskFile) {
					claims++
				}
			}
			if claims != 1 {
				t.Errorf("%d sessions got the entry, want 1", claims)
			}
		})
	}
}

// killer ends commands at random moments. It aims within a span that it keeps
// near their running time, so that on any machine most are cut short and some finish.
type killer struct {
	t      *testing.T
	random *rand.Rand
	span   time.Duration
	kills  int
}

func newKiller(t *testing.T) *killer {
	return &killer{t: t, random: rand.New(rand.NewPCG(1, 2)), span: 10 * time.Millisecond}
}

// run reports whether cmd finished before the kill.
func (k *killer) run(cmd *exec.Cmd) (finished bool) {
	k.t.Helper()
	var output strings.Builder
	cmd.Stderr = &output
	check(k.t, cmd.Start())
	timer := time.AfterFunc(time.Duration(k.random.Int64N(int64(k.span))), func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	timer.Stop()
	switch cmd.ProcessState.ExitCode() {
	case -1:
		k.kills++
		k.span += k.span / 100
		return false
	case 0:
		k.span -= k.span / 25
	default:
		k.t.Fatalf("%s failed after %d kills: %s", cmd, k.kills, &output)
	}
	return true
}

func TestKilledWritersLoseNothing(t *testing.T) {
	w := withTakeover(t)
	const ending = "The entry ends here.\n"
	padding := strings.Repeat("- A line that makes the write take a while.\n", 100)
	var acknowledged []string
	for k, i := newKiller(t), 0; k.kills < 1000; i++ {
		markdown, line := note(fmt.Sprint("writer ", i))
		cmd := w.Command(rig.Binary(), "write")
		cmd.Stdin = strings.NewReader(markdown + padding + ending)
		if k.run(cmd) {
			acknowledged = append(acknowledged, line)
		}
		file := w.ReadFile(handoverFile)
		if begun, whole := strings.Count(file, "\nread: "), strings.Count(file, ending); begun != whole {
			t.Fatalf("after %d kills, %d entries begin and %d end", k.kills, begun, whole)
		}
		// Read entries move to the archive, so later kills strike that step too.
		w.WriteFile(handoverFile, strings.ReplaceAll(file, unreadFlag, readFlag))
	}
	if len(acknowledged) < 2*rivals {
		t.Fatalf("only %d writes finished, too few to reach the archive", len(acknowledged))
	}
	rig.Contains(t, "the entries", everyEntry(w), acknowledged...)
}

// Whichever hook the crash strikes, the next session gets what no model has seen.
func TestKilledHooksLoseNothing(t *testing.T) {
	w := withTakeover(t)
	for k, i := newKiller(t), 0; k.kills < 300 && !t.Failed(); i++ {
		markdown, line := note(fmt.Sprint("session ", i))
		writer := newPlayer(t, w)
		writer.start()
		writer.prompt("/handover")
		saved := k.run(writer.command(writer.finishTurn(markdown)))
		k.run(writer.command(hookEvent{Name: "SessionEnd", Reason: "other"}))
		writer.crash()
		if saved {
			rig.Contains(t, handoverFile, w.ReadFile(handoverFile), line)
		}
		saved = strings.Contains(w.ReadFile(handoverFile), line)

		victim := newPlayer(t, w)
		k.run(victim.command(hookEvent{Name: "SessionStart", Source: "startup"}))
		victim.crash()

		reader := newPlayer(t, w)
		if brief := reader.start().Specific.Model; saved {
			rig.Contains(t, fmt.Sprintf("after %d kills, the brief", k.kills), brief, line)
		}
		reader.prompt("Continue.")
		reader.fire(reader.finishTurn("Done."))
		reader.crash()
	}
}
