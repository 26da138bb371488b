package redact

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func appendAll(pieces ...string) (text string) {
	for _, piece := range pieces {
		text, _ = Append(text, piece)
	}
	return text
}

func TestAppendRemovesAKeyHoweverItIsCut(t *testing.T) {
	for seed := range byte(20) {
		raw := make([]byte, 1190+int(seed))
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(raw)
		body := []byte(base64.StdEncoding.EncodeToString(raw))
		text := "Before.\n-----BEGIN RSA " + "PRIVATE KEY-----\n"
		for line := range slices.Chunk(body, 64) {
			text += string(line) + "\n"
		}
		text += "-----END RSA PRIVATE KEY-----\nAfter.\n"
		cuts := [][]string{slices.Collect(strings.Lines(text))}
		for _, size := range []int{25, 64, 100, 333, 600} {
			var pieces []string
			for piece := range slices.Chunk([]byte(text), size) {
				pieces = append(pieces, string(piece))
			}
			cuts = append(cuts, pieces)
		}
		for _, pieces := range cuts {
			got := appendAll(pieces...)
			leaks := slices.ContainsFunc(slices.Collect(slices.Chunk(body[:len(body)/8*8], 8)), func(part []byte) bool { return strings.Contains(got, string(part)) })
			if leaks || !strings.HasPrefix(got, "Before.\n[REDACTED:private-key]") || !strings.HasSuffix(got, "\nAfter.\n") {
				t.Errorf("seed %d in %d pieces: %q", seed, len(pieces), got)
			}
		}
	}
}

func TestAppendRemovesTheRestOfAToken(t *testing.T) {
	if got := appendAll("use sk-ant-"+"api03-k3Jd9Qw7Zx2Lm8Vb4Nc6Ty1Ru5Hs0Pf3Ga9E", "Xq7Lp2Zr9Wm4Kt6B. Then go"); strings.Contains(got, "Xq7") || !strings.HasSuffix(got, "]. Then go") {
		t.Error(got)
	}
}

func TestAppendKeepsWhatOnlyFollowsASecret(t *testing.T) {
	for _, before := range []string{"[REDACTED:private-key]", "[REDACTED:private-key]\n", "[REDACTED:jwt]"} {
		for _, chunk := range []string{
			"Afterwards we deployed.", "\n## Assistant\nDone", " commit 9fceb02d0ae598e95dc970b74767f19372d61af8\n",
			"/home/someone/projects/website/internal/server/handlers/login\n", "続きです。",
		} {
			if got, count := Append(before, chunk); got != before+chunk || count != 0 {
				t.Errorf("%q + %q = %q", before, chunk, got)
			}
		}
	}
}

func TestAppendJoinsTheHalvesOfAKeyRedactedApart(t *testing.T) {
	if got := appendAll("[REDACTED:private-key]Jt", "mVr\n[REDACTED:private-key]\nAfter"); got != "[REDACTED:private-key]\nAfter" {
		t.Error(got)
	}
}
