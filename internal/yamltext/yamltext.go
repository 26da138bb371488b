// Package yamltext is the only importer of yaml.v3. That module is archived
// upstream, so moving to its successor should touch one file.
package yamltext

import (
	"bytes"
	"errors"
	"io"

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
	if err := decoder.Decode(v); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Marshal encodes v.
func Marshal(v any) ([]byte, error) { return yaml.Marshal(v) }
