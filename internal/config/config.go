package config

import (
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
	c := Config{Headless: HeadlessPointer, Slack: f.Slack}
	c.Slack.override()
	var captureErr, nudgeErr, headlessErr error
	c.Capture, captureErr = switchOf("capture", f.Capture)
	c.Nudge, nudgeErr = switchOf("nudge", f.Nudge)
	switch value, source := valueOf("headless", f.Headless); Headless(value) {
	case HeadlessFull, HeadlessOff:
		c.Headless = Headless(value)
	case HeadlessPointer, "":
	default:
		headlessErr = fmt.Errorf("%s is %q; use pointer, full or off", source, value)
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

func valueOf(name, inFile string) (value, source string) {
	variable := "TAKEOVER_" + strings.ToUpper(name)
	if value := os.Getenv(variable); value != "" {
		return strings.ToLower(value), variable
	}
	return strings.ToLower(inFile), name + " in config.yaml"
}

func switchOf(name, inFile string) (bool, error) {
	value, source := valueOf(name, inFile)
	return ParseSwitch(source, value, true)
}

// ParseSwitch reads the value of a setting that is on or off. An empty or bad one gives fallback.
func ParseSwitch(name, value string, fallback bool) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "":
		return fallback, nil
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return fallback, fmt.Errorf("%s is %q; use on or off", name, value)
}
