// Package config finds takeover's folders and reads its settings. Nothing is
// read from a project: a cloned repository must not configure the tool.
//
// config.yaml is YAML with keys in any letter case. TAKEOVER_ and a key's name
// in capitals is a variable that overrides it. These are the defaults:
//
//	capture: on
//	notes: on
//	keep_days: 90
//	nudge: on
//	headless: pointer
//	slack: {team: "", users: [], bot_token: "", app_token: "", api_url: ""}
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// StateDir returns the path of elem inside the state folder. It creates nothing.
func StateDir(elem ...string) (string, error) {
	dir, err := stateRoot()
	if err != nil {
		return "", fmt.Errorf("no state folder: %w; set TAKEOVER_HOME", err)
	}
	return filepath.Join(dir, filepath.Join(elem...)), nil
}

func stateRoot() (string, error) {
	if dir := os.Getenv("TAKEOVER_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	base, err := platformStateDir()
	return filepath.Join(base, "takeover"), err
}

func platformStateDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	case "darwin":
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// File returns the path of config.yaml, which need not exist.
func File() (string, error) {
	if os.Getenv("TAKEOVER_HOME") != "" {
		return StateDir("config.yaml")
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "takeover", "config.yaml"), err
}
