package handoff

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// maxNesting is far above any request, which nests two deep.
const maxNesting = 100

// Decode reads a request from the JSON object in data. It refuses null for any
// field, so that a caller's missing value is never taken for a choice.
func Decode(data []byte, request any, required ...string) error {
	if !utf8.Valid(data) {
		return Invalid("", "the request is not valid UTF-8")
	}
	object := gjson.ParseBytes(data)
	if !object.IsObject() {
		return Invalid("", "the request must be a JSON object")
	}
	var present []string
	for name, value := range object.ForEach {
		if value.Type == gjson.Null {
			return Invalid("", "the field %.60q is null; give it a value or leave it out", name.Str)
		}
		if value.Type == gjson.JSON && nestsTooDeep(value.Raw) {
			return Invalid("", "the request nests deeper than %d levels", maxNesting)
		}
		if slices.Contains(required, name.Str) {
			present = append(present, name.Str)
		}
	}
	if rest, err := fastjson.Parse(data, request, fastjson.DontMatchCaseInsensitiveStructFields); err != nil || len(rest) > 0 {
		return explain(json.Unmarshal(data, request)) // slower, but it names the field
	}
	for _, name := range required {
		if !slices.Contains(present, name) {
			return Invalid(name, "the field %q is required", name)
		}
	}
	return nil
}

// Whole is a whole number, however JSON spells it: some clients send every number as 20.0.
type Whole int

// UnmarshalJSON implements [json.Unmarshaler].
func (w *Whole) UnmarshalJSON(data []byte) error {
	const largestExact = 1 << 53
	n, err := strconv.ParseFloat(string(data), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > largestExact {
		return &json.UnmarshalTypeError{Type: reflect.TypeFor[Whole]()}
	}
	*w = Whole(n)
	return nil
}

func (w *Whole) or(fallback int) int {
	if w == nil {
		return fallback
	}
	return int(*w)
}

func nestsTooDeep(raw string) bool {
	depth, quoted := 0, false
	for i := 0; i < len(raw) && depth <= maxNesting; i++ {
		switch c := raw[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > maxNesting
}

func explain(err error) error {
	wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return Invalid("", "the request is not valid JSON: %v", err)
	}
	field := wrongType.Field[strings.LastIndexByte(wrongType.Field, '.')+1:]
	wanted := "a string"
	switch wrongType.Type.Kind() {
	case reflect.Int:
		wanted = "a whole number"
	case reflect.Float64:
		wanted = "a number"
	case reflect.Bool:
		wanted = "true or false"
	case reflect.Slice:
		wanted = "an array of strings"
	}
	return Invalid(field, "the field %q must be %s", field, wanted)
}
