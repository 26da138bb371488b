package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"takeover/internal/safefile"
	"takeover/internal/text"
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

const maxFileBytes = 1 << 20

// Config is config.yaml with the environment's overrides applied.
type Config struct {
	Capture  bool
	Nudge    bool
	Headless Headless
	Slack    Slack
}

// file holds values as text, so that the file and the environment take the same spellings.
type file struct {
	Capture  string `yaml:"capture"`
	Nudge    string `yaml:"nudge"`
	Headless string `yaml:"headless"`
	Slack    Slack  `yaml:"slack"`
}

// Load reads the settings. With an error it still returns usable ones, because
// a typo must not stop a hook from delivering.
func Load() (Config, error) {
	f, fileErr := readFile()
	c := Config{Slack: f.Slack}
	c.Slack.override()
	var captureErr, nudgeErr, headlessErr error
	c.Capture, captureErr = switchOf("capture", f.Capture)
	c.Nudge, nudgeErr = switchOf("nudge", f.Nudge)
	switch c.Headless = Headless(valueOf("headless", f.Headless)); c.Headless {
	case HeadlessPointer, HeadlessFull, HeadlessOff:
	case "":
		c.Headless = HeadlessPointer
	default:
		headlessErr = fmt.Errorf("the headless setting is %q; use pointer, full or off", c.Headless)
		c.Headless = HeadlessPointer
	}
	return c, errors.Join(fileErr, captureErr, nudgeErr, headlessErr)
}

func readFile() (f file, err error) {
	path, err := File()
	if err != nil {
		return f, nil // without a home folder there is no file to read
	}
	data, err := safefile.ReadLimited(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return f, nil
	}
	if err != nil {
		return f, err
	}
	content, err := text.Decode(data)
	if err == nil {
		err = yamltext.UnmarshalStrict([]byte(lowerKeys(content)), &f)
	}
	if err != nil {
		return f, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// lowerKeys keeps the lines where they are, so that an error names the right one.
func lowerKeys(content string) string {
	var out strings.Builder
	for line := range strings.Lines(content) {
		colon := max(0, strings.IndexByte(line, ':'))
		out.WriteString(strings.ToLower(line[:colon]) + line[colon:])
	}
	return out.String()
}

func valueOf(name, inFile string) string {
	return strings.ToLower(cmp.Or(os.Getenv("TAKEOVER_"+strings.ToUpper(name)), inFile))
}

// switchOf reads a setting that is on unless turned off.
func switchOf(name, inFile string) (bool, error) {
	switch value := valueOf(name, inFile); value {
	case "", "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	default:
		return true, fmt.Errorf("the %s setting is %q; use on or off", name, value)
	}
}
