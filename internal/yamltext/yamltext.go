// Package yamltext is the only importer of yaml.v3. That module is archived
// upstream, so moving to its successor should touch one file.
package yamltext

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// Node is a parsed value with its position in the source.
type Node = yaml.Node

// Unmarshal decodes data into v and ignores keys that v lacks.
func Unmarshal(data []byte, v any) error { return yaml.Unmarshal(data, v) }

// UnmarshalStrict decodes data into v and rejects keys that v lacks.
func UnmarshalStrict(data []byte, v any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(v)
	if errors.Is(err, io.EOF) {
		return nil
	}
	typeErr, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return err
	}
	// The library names Go types, which mean nothing to whoever wrote the file.
	messages := make([]string, len(typeErr.Errors))
	for i, message := range typeErr.Errors {
		if known, _, found := strings.Cut(message, " not found in type "); found {
			message = strings.Replace(known, "field", "unknown key", 1)
		} else if value, _, found := strings.Cut(message, " into "); found {
			message = strings.Replace(value, "cannot unmarshal", "unexpected", 1)
		}
		messages[i] = strings.ReplaceAll(message, "!!", "")
	}
	return errors.New(strings.Join(messages, "; "))
}

// Marshal encodes v.
func Marshal(v any) ([]byte, error) { return yaml.Marshal(v) }
