package transcript

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func FuzzCursorAgreesWithEncodingJSON(f *testing.F) {
	f.Add(`{"a":"x\\\"y\\\\", "b" : [1,{"c":"}"}], "d":{}, "e":-1.5e3,"f":null,"g":"\u00e9\ud83d\ude00\ud83d\n\/"}`)
	f.Fuzz(func(t *testing.T, line string) {
		got := map[string]string{}
		c := cursor{data: []byte(line)}
		plain := utf8.ValidString(line)
		for key := range c.members() {
			plain = plain && !bytes.Contains(key, []byte(`\`))
			got[string(key)] = string(c.value())
		}
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(line), &want) != nil || !plain {
			return
		}
		if c.broken || len(got) != len(want) {
			t.Fatalf("got %q (broken: %t), want %q", got, c.broken, want)
		}
		for key, raw := range want {
			if got[key] != string(raw) {
				t.Fatalf("%q = %q, want %q", key, got[key], raw)
			}
			var decoded string
			if json.Unmarshal(raw, &decoded) == nil && value(raw).whole() != decoded {
				t.Fatalf("%s decodes to %q, want %q", raw, value(raw).whole(), decoded)
			}
		}
	})
}

func FuzzShell(f *testing.F) {
	f.Add("cd a && X=1 go test -run 'A|B' ./... 2>&1 | tail; git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\" &>/dev/null & (a) # b")
	f.Fuzz(func(t *testing.T, line string) {
		for _, step := range parseShell(line, 0).Steps {
			if !step.covers(step) {
				t.Fatalf("a step of %q does not cover itself", line)
			}
		}
	})
}

func FuzzTellingLines(f *testing.F) {
	f.Add("ok a\n--- FAIL: x\n a.go:1: no\ndetail\nb\nc\nd\ne\nf\ng\nFAIL\n")
	f.Fuzz(func(t *testing.T, output string) {
		once := tellingLines(strings.ToValidUTF8(output, ""), Failing)
		if len(once) > maxErrorLines*(maxErrorLine+1) || !utf8.ValidString(once) {
			t.Fatalf("%q is too long, or cut inside a character", once)
		}
	})
}

func TestLinesFromEitherEnd(t *testing.T) {
	sizes := []int{0, 1, 100, tailChunkSize - 1, tailChunkSize, 3 * tailChunkSize, chunkSize - 1, chunkSize, 2*chunkSize + 1}
	rapid.Check(t, func(r *rapid.T) {
		var all, want []string
		for i, size := range rapid.SliceOfN(rapid.SampledFrom(sizes), 0, 8).Draw(r, "sizes") {
			if all = append(all, strings.Repeat(string(rune('a'+i)), size)); size > 0 {
				want = append(want, all[i])
			}
		}
		content := strings.Join(all, "\n")
		log := &logFile{data: strings.NewReader(content), size: int64(len(content))}
		var forward, backward []string
		for line, end := range log.lines(0) {
			if !strings.HasSuffix(content[:end], string(line)) {
				r.Fatalf("a line does not end at %d", end)
			}
			if line = bytes.TrimSuffix(line, []byte("\n")); len(line) > 0 {
				forward = append(forward, string(line))
			}
		}
		for line := range log.backward(maxTailSearch) {
			backward = slices.Insert(backward, 0, string(line))
		}
		if !slices.Equal(forward, want) || !slices.Equal(backward, want) {
			r.Fatalf("got %d lines forward and %d backward, want %d", len(forward), len(backward), len(want))
		}
	})
}
