package handoff

import (
	"errors"
	"fmt"
)

// The kinds of refusal, for errors.Is. Any other error is a fault of the store.
var (
	ErrInvalid  = errors.New("invalid request")
	ErrNotFound = errors.New("not found")
	ErrKeyTaken = errors.New("the key is taken")
)

// Refusal is a request that changed nothing because the caller must correct it.
type Refusal struct {
	Kind    error
	Field   string // the request's field at fault, if known
	Message string
}

func (r *Refusal) Error() string { return r.Message }
func (r *Refusal) Unwrap() error { return r.Kind }

// Invalid refuses the value of field.
func Invalid(field, format string, args ...any) error {
	return &Refusal{Kind: ErrInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

func notFound(format string, args ...any) error {
	return &Refusal{Kind: ErrNotFound, Message: fmt.Sprintf(format, args...)}
}

func noSuchKey(key string) error { return notFound("no handoff has the key %.120q", key) }

// damagedError is a record's file that exists but cannot be used.
type damagedError struct{ path, cause string }

func (e *damagedError) Error() string {
	return fmt.Sprintf("cannot read %s: %s; the file is plain text and was left as it is", e.path, e.cause)
}

func isDamaged(err error) bool {
	_, ok := errors.AsType[*damagedError](err)
	return ok
}
