package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"takeover/internal/yamltext"
)

// Headless says what a session without a terminal gets.
type Headless string

// The values of Headless.
const (
	HeadlessPointer Headless = "pointer"
	HeadlessFull    Headless = "full"
	HeadlessOff     Headless = "off"
)

// Config is config.yaml with the environment's overrides applied.
type Config struct {
	Capture  bool     `yaml:"capture"`
	Nudge    bool     `yaml:"nudge"`
	Headless Headless `yaml:"headless"`
	Slack    Slack    `yaml:"slack"`
}

// Load reads the settings. With an error it still returns usable ones, because
// a typo must not stop a hook from delivering.
func Load() (Config, error) {
	c := Config{Capture: true, Nudge: true, Headless: HeadlessPointer}
	err := errors.Join(
		c.readFile(),
		overrideSwitch("TAKEOVER_CAPTURE", &c.Capture),
		overrideSwitch("TAKEOVER_NUDGE", &c.Nudge),
	)
	c.Slack.override()
	if value := os.Getenv("TAKEOVER_HEADLESS"); value != "" {
		c.Headless = Headless(value)
	}
	switch c.Headless = Headless(strings.ToLower(string(c.Headless))); c.Headless {
	case HeadlessPointer, HeadlessFull, HeadlessOff:
	default:
		err = errors.Join(err, fmt.Errorf("the headless setting is %q; use pointer, full or off", c.Headless))
		c.Headless = HeadlessPointer
	}
	return c, err
}

func (c *Config) readFile() error {
	path, err := File()
	if err != nil {
		return nil // without a home folder there is no file to read
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := yamltext.UnmarshalStrict(data, c); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func overrideSwitch(name string, setting *bool) error {
	switch value := os.Getenv(name); strings.ToLower(value) {
	case "":
	case "on", "true", "yes", "1":
		*setting = true
	case "off", "false", "no", "0":
		*setting = false
	default:
		return fmt.Errorf("%s is %q; use on or off", name, value)
	}
	return nil
}
