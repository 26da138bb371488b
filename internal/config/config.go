package config

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Headless says what a session without a terminal gets.
type Headless string

// The values of Headless.
const (
	HeadlessPointer Headless = "pointer"
	HeadlessFull    Headless = "full"
	HeadlessOff     Headless = "off"
)

const (
	defaultKeepDays = 90
	maxKeepDays     = 36500
)

// Config is config.yaml with the environment's overrides applied.
type Config struct {
	Capture  bool
	Notes    bool
	KeepDays int // how long a conversation's record outlasts its last activity
	Nudge    bool
	Headless Headless
	Slack    Slack
}

// Load reads the settings. With an error it still returns usable ones, because
// a typo must not stop a hook from delivering. What cannot be read takes the
// value that does nothing irreversible: nothing is collected, and nothing expires.
func Load() (Config, error) {
	f := readFile()
	f.slack.override()
	c := Config{
		Capture:  setting(f, "capture", parseOnOff, true, false),
		Notes:    setting(f, "notes", parseOnOff, true, false),
		KeepDays: setting(f, "keep_days", parseDays, defaultKeepDays, maxKeepDays),
		Nudge:    setting(f, "nudge", parseOnOff, true, true),
		Headless: setting(f, "headless", parseHeadless, HeadlessPointer, HeadlessPointer),
		Slack:    f.slack,
	}
	err := errors.Join(f.problems...)
	if err != nil && len(f.cautious) > 0 {
		err = fmt.Errorf("%w; until that is fixed, %s", err, strings.Join(f.cautious, " and "))
	}
	return c, err
}

// setting returns the value of key from its variable, else from the file.
func setting[T comparable](f *file, key string, parse func(string) (T, error), standard, cautious T) T {
	source := "TAKEOVER_" + strings.ToUpper(key)
	spelt := strings.TrimSpace(os.Getenv(source))
	if spelt == "" {
		source, spelt = key+" in config.yaml", f.values[key]
	}
	if spelt != "" {
		value, err := parse(spelt)
		if err == nil {
			return value
		}
		f.problems = append(f.problems, fmt.Errorf("%s is %q; %w", source, spelt, err))
	} else if !f.doubted[key] {
		return standard
	}
	switch {
	case key == "keep_days":
		f.cautious = append(f.cautious, "no record expires")
	case cautious != standard:
		f.cautious = append(f.cautious, key+" is off")
	}
	return cautious
}

func parseOnOff(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, errors.New("use on or off")
}

func parseDays(value string) (int, error) {
	days, err := strconv.Atoi(value)
	if err != nil || days < 1 || days > maxKeepDays {
		return 0, fmt.Errorf("use a number of days from 1 to %d", maxKeepDays)
	}
	return days, nil
}

func parseHeadless(value string) (Headless, error) {
	switch headless := Headless(strings.ToLower(value)); headless {
	case HeadlessPointer, HeadlessFull, HeadlessOff:
		return headless, nil
	}
	return "", errors.New("use pointer, full or off")
}

// ParseSwitch reads the value of a setting that is on or off. An empty or bad one gives fallback.
func ParseSwitch(name, value string, fallback bool) (bool, error) {
	if strings.TrimSpace(value) == "" {
		return fallback, nil
	}
	on, err := parseOnOff(strings.TrimSpace(value))
	if err != nil {
		return fallback, fmt.Errorf("%s is %q; %w", name, value, err)
	}
	return on, nil
}
