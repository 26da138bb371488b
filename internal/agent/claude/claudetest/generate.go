package claudetest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

// Write writes a working session of at least size bytes, the same for the same
// seed. Its proportions follow real logs: lines of about 2.5 KB on average, some
// 60% of the bytes in tool results and 30% in the model's records.
func Write(w io.Writer, size int64, seed uint64) error { return new(Log).Work(w, size, seed) }

// Work adds such a session to the log, and moves all of the log to w.
func (l *Log) Work(w io.Writer, size int64, seed uint64) error {
	g := newGenerator(l, seed)
	for written, steps := int64(0), 0; written < size; steps-- {
		if steps <= 0 {
			g.turn(written == 0)
			steps = 3 + g.IntN(24)
		}
		g.step()
		n, err := g.log.WriteTo(w)
		if err != nil {
			return err
		}
		written += n
	}
	return nil
}

type generator struct {
	*rand.Rand
	log   *Log
	terms *rand.Zipf
}

func newGenerator(log *Log, seed uint64) *generator {
	random := rand.New(rand.NewPCG(seed, seed))
	return &generator{random, log, rand.NewZipf(random, 1.2, 20, 50_000)}
}

// Prose returns that many words in the manner of Write.
func Prose(words int, seed uint64) string { return newGenerator(nil, seed).prose(words) }

// Term returns a word of the generated vocabulary. The higher its rank, the rarer it is; past 50,000 it is never drawn.
func Term(rank int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var word []byte
	for rank += len(consonants) * len(vowels); rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word)
}

func (g *generator) turn(first bool) {
	if !first {
		g.log.Reply(g.prose(30 + g.IntN(200)))
		g.log.Record(`"type":"system","subtype":"turn_duration","durationMs":23355,"isMeta":false`)
	}
	if !first && g.IntN(15) == 0 {
		g.log.Summary("1. Primary Request and Intent:\n" + g.prose(300) + "\n7. Pending Tasks:\n" + g.prose(60) + "\n8. Current Work:\n" + g.prose(900))
	}
	g.log.Line(`{"type":"file-history-snapshot","messageId":` + uuid(g.log.records) + `,"snapshot":{"trackedFileBackups":{}},"isSnapshotUpdate":false}`)
	switch kind := g.IntN(10); {
	case kind == 0 && !first:
		g.log.User("ok, go on")
	case kind == 1:
		g.log.User("No, don't touch " + g.file() + ". " + g.prose(12))
	case kind == 2:
		g.log.User(g.prose(10) + "\n\n" + g.testOutput(30, true))
	case kind == 3:
		g.log.User(g.file() + " のエラー処理を直して、テストも追加してください。")
	default:
		g.log.User(g.prose(6 + g.IntN(40)))
	}
	g.log.Record(`"attachment":{"type":"skill_listing","content":` + Quote(g.prose(600)) + `},"type":"attachment"`)
}

func (g *generator) step() {
	if g.IntN(3) == 0 {
		g.log.Think(g.prose(g.IntN(120)), strings.Repeat("EvoKCmMIDhgCKkBI", 20+g.IntN(80)))
	}
	if g.IntN(2) == 0 {
		g.log.Say(g.prose(8 + g.IntN(30)))
	}
	switch kind := g.IntN(20); {
	case kind < 5:
		g.log.View(g.file(), g.source(20+g.IntN(300)))
	case kind < 10:
		g.log.edit(g.file(), g.source(1+g.IntN(15)), g.source(1+g.IntN(25)), g.source(50+g.IntN(400)))
	case kind < 13:
		g.log.Bash("grep -rn "+g.word()+" internal | head -40", 0, g.source(g.IntN(40)))
	case kind < 15:
		g.log.Bash("go test ./internal/"+g.word()+"/ 2>&1 | tail -30", 0, g.testOutput(1+g.IntN(30), false))
	case kind < 16:
		g.log.Bash("go test ./...", 1, g.testOutput(10+g.IntN(60), true))
	case kind < 17:
		g.log.Bash("go vet ./... && go test ./...", 0, g.testOutput(25, false))
	case kind < 18:
		subject := g.prose(7)
		g.log.Bash(`git add -A && git commit -m "`+subject+`"`, 0, fmt.Sprintf("[main %07x] %s\n 3 files changed", g.IntN(1<<28), subject))
	default:
		g.log.Todos(g.prose(7), "completed", g.prose(9), "in_progress", g.prose(6), "pending", g.prose(8), "pending")
	}
}

const vocabulary = "the a to of in and it is for with handler parser request cache retry session config error test file value " +
	"update remove check return build index client server queue timeout buffer schema router worker stream import rename move"

func (g *generator) word() string { return g.oneOf(vocabulary) }

func (g *generator) oneOf(words string) string {
	start := strings.LastIndexByte(words[:g.IntN(len(words))], ' ') + 1
	word, _, _ := strings.Cut(words[start:], " ")
	return word
}

func (g *generator) file() string { return "internal/" + g.word() + "/" + g.word() + ".go" }

// prose has a long tail of rare words, as real text does, since an index's cost depends on that.
func (g *generator) prose(words int) string {
	const joining = "the the the a to to of in and it is for with that so but not we this because now when should instead was"
	var out strings.Builder
	for i := range words {
		switch kind := g.IntN(20); {
		case kind < 8:
			out.WriteString(g.oneOf(joining))
		case kind < 11:
			out.WriteString(g.word())
		case kind < 19:
			out.WriteString(Term(int(g.terms.Uint64())))
		default:
			out.WriteString("`" + g.word() + "_" + Term(int(g.terms.Uint64())) + "`")
		}
		if i%14 == 13 {
			out.WriteByte('.')
		}
		out.WriteByte(' ')
	}
	return strings.TrimRight(out.String(), ". ") + "."
}

// source has a pair of quotes on one line in five, which is what costs a JSON reader.
func (g *generator) source(lines int) string {
	var out strings.Builder
	for i := range lines {
		switch i % 5 {
		case 0:
			out.WriteString("\tif err := " + g.word() + "." + g.word() + "(ctx); err != nil {\n")
		case 1:
			out.WriteString("\t\treturn fmt.Errorf(\"" + g.word() + " " + g.word() + ": %w\", err)\n")
		case 2:
			out.WriteString("\t}\n")
		default:
			out.WriteString("\t" + g.word() + " := " + g.word() + "[" + g.word() + "] // " + g.word() + " " + g.word() + "\n")
		}
	}
	return out.String()
}

func (g *generator) testOutput(lines int, fails bool) string {
	var out strings.Builder
	for i := range lines {
		if fails && i == lines/2 {
			fmt.Fprintf(&out, "--- FAIL: Test%s (0.01s)\n    %s_test.go:%d: got 3, want 4\nFAIL\n", g.word(), g.word(), 1+g.IntN(300))
		}
		fmt.Fprintf(&out, "ok  \texample.com/project/internal/%s\t0.%03ds\n", g.word(), g.IntN(1000))
	}
	return out.String()
}
