//go:build unix && !linux

package supervisor

import (
	"fmt"
	"os/exec"
	"strings"
)

// adoptOrphans cannot be done here, so a process that has already left the tree is not stopped.
func adoptOrphans() {}

func childrenByParent() (map[int][]int, error) {
	table, err := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	children := map[int][]int{}
	for line := range strings.Lines(string(table)) {
		var pid, parent int
		if _, err := fmt.Sscan(line, &pid, &parent); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	return children, nil
}
