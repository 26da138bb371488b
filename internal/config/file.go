package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"gopkg.in/yaml.v3"

	"takeover/internal/safefile"
)

const (
	maxFileBytes = 1 << 20
	maxTypos     = 2 // between a misspelt key and the one that was meant
)

var (
	topKeys   = []string{"capture", "notes", "keep_days", "nudge", "headless", "slack"}
	slackKeys = []string{"team", "users", "bot_token", "app_token", "api_url"}
)

// file is what config.yaml says.
type file struct {
	path     string
	values   map[string]string // as text, so that the file and the environment take the same spellings
	slack    Slack
	doubted  map[string]bool // keys that the file may have meant to set
	problems []error
	cautious []string // what the problems have turned off
}

func readFile() *file {
	f := &file{values: map[string]string{}, doubted: map[string]bool{}}
	var err error
	if f.path, err = File(); err != nil {
		return f // without a home folder there is no file to read
	}
	// A link to a file that has gone is a file that cannot be read.
	if _, err := os.Lstat(f.path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return f
	}
	data, err := safefile.ReadLimited(f.path, maxFileBytes)
	if err != nil {
		f.doubt(err, topKeys...)
		return f
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			if !errors.Is(err, io.EOF) {
				f.doubt(fmt.Errorf("%s: %w", f.path, err), topKeys...)
			}
			return f
		}
		f.eachKey(document.Content[0], topKeys, f.setTop)
	}
}

// eachKey calls set with each known key of a mapping, in lower case.
func (f *file) eachKey(mapping *yaml.Node, known []string, set func(key string, value *yaml.Node)) {
	if mapping.Kind != yaml.MappingNode {
		if mapping.ShortTag() != "!!null" {
			f.doubt(f.errorAt(mapping, `expected "key: value", with a space after the colon`), topKeys...)
		}
		return
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if key := strings.ToLower(pair[0].Value); slices.Contains(known, key) {
			set(key, pair[1])
		} else {
			f.doubt(f.errorAt(pair[0], "unknown key "+pair[0].Value), meantBy(key)...)
		}
	}
}

func (f *file) setTop(key string, node *yaml.Node) {
	if key == "slack" {
		f.eachKey(node, slackKeys, f.setSlack)
		return
	}
	var value string
	if node.Decode(&value) != nil {
		f.doubt(f.errorAt(node, key+" takes one value"), key)
	} else if earlier, repeated := f.values[key]; repeated && !strings.EqualFold(earlier, value) {
		f.doubt(f.errorAt(node, key+" is set twice"), key)
		value = ""
	}
	f.values[key] = strings.TrimSpace(value)
}

func (f *file) setSlack(key string, node *yaml.Node) {
	if key == "users" {
		if node.Decode(&f.slack.Users) != nil {
			f.doubt(f.errorAt(node, "users takes a list, such as [U0123456789]"))
		}
		return
	}
	fields := map[string]*string{"team": &f.slack.Team, "bot_token": &f.slack.BotToken, "app_token": &f.slack.AppToken, "api_url": &f.slack.APIURL}
	if node.Decode(fields[key]) != nil {
		f.doubt(f.errorAt(node, key+" takes one value"))
	}
}

func (f *file) errorAt(node *yaml.Node, message string) error {
	return fmt.Errorf("%s: line %d: %s", f.path, node.Line, message)
}

func (f *file) doubt(problem error, keys ...string) {
	f.problems = append(f.problems, problem)
	for _, key := range keys {
		f.doubted[key] = true
	}
}

// meantBy returns the keys that an unknown one may stand for: any, unless it is nearly one of them.
func meantBy(unknown string) []string {
	for _, key := range slices.Concat(topKeys, slackKeys) {
		if isWithinTypos(unknown, key, maxTypos) {
			return []string{key}
		}
	}
	return topKeys
}

// isWithinTypos reports whether adding, dropping or changing at most n letters turns a into b.
func isWithinTypos(a, b string, n int) bool {
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= n
	case a[0] == b[0]:
		return isWithinTypos(a[1:], b[1:], n)
	}
	return n > 0 && (isWithinTypos(a[1:], b, n-1) || isWithinTypos(a, b[1:], n-1) || isWithinTypos(a[1:], b[1:], n-1))
}
