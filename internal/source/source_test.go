package source

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for saved, want := range map[string]string{
		"\ufeffa\r\n":           "\ufeffa\r\n",
		"\xff\xfea\x00\xe5\x65": "a日",
		"caf\xe9":               "caf\xe9",
	} {
		if got, err := Read(strings.NewReader(saved), "it", 10); got != want || err != nil {
			t.Errorf("Read(%q) = %q, %v; want %q", saved, got, err, want)
		}
	}
	if _, err := Read(rand.Reader, "it", 10); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("endless input: %v", err)
	}
}

func TestTheNullDeviceIsNoInput(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = null.Close() }()
	if Redirected(null) {
		t.Error("it was taken for a pipe")
	}
}
