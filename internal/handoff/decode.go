package handoff

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Decode reads a request from the JSON object in data. It refuses null for any
// field, so that a caller's missing value is never taken for a choice.
func Decode(data []byte, request any, required ...string) error {
	if !utf8.Valid(data) {
		return Invalid("", "the request is not valid UTF-8")
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal(data, &fields)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return explain(err)
	}
	if fields == nil {
		return Invalid("", "the request must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if string(fields[name]) == "null" {
			return Invalid("", "the field %.60q is null; give it a value or leave it out", name)
		}
	}
	if err := json.Unmarshal(data, request); err != nil {
		return explain(err)
	}
	for _, name := range required {
		if fields[name] == nil {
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
