package agent

import (
	"fmt"
	"os"
	"path/filepath"
)

// Dir returns the path of elem inside an agent's own folder, which the variable
// names, and which is otherwise called name and lies in the home folder.
func Dir(variable, name string, elem ...string) (string, error) {
	dir := os.Getenv(variable)
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no %s folder: %w; set %s", name, err, variable)
		}
		dir = filepath.Join(home, name)
	}
	return filepath.Join(dir, filepath.Join(elem...)), nil
}
