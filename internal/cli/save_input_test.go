package cli

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"
)

func TestInputKeepsItsBytesUnlessItIsUTF16(t *testing.T) {
	for saved, want := range map[string]string{
		"\ufeffa\r\n":           "\ufeffa\r\n",
		"\xff\xfea\x00\xe5\x65": "a日",
		"caf\xe9":               "caf\xe9",
	} {
		if got, err := readText(strings.NewReader(saved), "it", 10); got != want || err != nil {
			t.Errorf("readText(%q) = %q, %v; want %q", saved, got, err, want)
		}
	}
	if _, err := readText(rand.Reader, "it", 10); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("endless input: %v", err)
	}
}

func TestTheNullDeviceIsNoInput(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = null.Close() }()
	if redirected(null) {
		t.Error("it was taken for a pipe")
	}
}
