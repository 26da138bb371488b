package handoff

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestGeneratedFields(t *testing.T) {
	for text, want := range map[string]string{
		"## User\r\n\r\nFix the login\r\nmore": "Fix the login",
		"\ufeff# Design notes\ntext":           "Design notes",
		"**User:** 直して\n":                      "直して",
		"## User\rOld Mac\rmore":               "Old Mac",
		"---\n":                                "Untitled",
	} {
		r := SaveRequest{Conversation: text}
		r.FillSummary()
		r.FillKeyAndTitle()
		equal(t, "title", r.Title, want)
		equal(t, r.Key, regexp.MustCompile(`^handoff-\d{14}-[0-9a-f]{8}$`).MatchString(r.Key), true)
	}
	equal(t, "long title", titleFrom(" "+strings.Repeat("s", 51)), strings.Repeat("s", 47)+"...")
	equal(t, "long title of pairs", titleFrom(strings.Repeat("😀", 26)), strings.Repeat("😀", 23)+"...")
}

func TestDecodeNamesTheFault(t *testing.T) {
	for body, want := range map[string]string{
		`null`:                               "must be a JSON object",
		`[]`:                                 "must be a JSON object",
		`{`:                                  "not valid JSON",
		`{"key":"a"} x`:                      "not valid JSON",
		`{}`:                                 `"key" is required`,
		`{"key":null}`:                       `"key" is null`,
		`{"key":1}`:                          `"key" must be a string`,
		`{"key":"a","tags":"x"}`:             `"tags" must be an array`,
		`{"message_count":1.5}`:              `"message_count" must be a whole number`,
		"{\"key\":\"\xff\"}":                 "UTF-8",
		`{"x":` + strings.Repeat("[", 5<<20): "exceeded max depth",
	} {
		if err := Decode([]byte(body), &SaveRequest{}, "key"); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", body, err, want)
		}
	}
}

func TestAWholeNumberMayHaveAFraction(t *testing.T) {
	var filter Filter
	check(t, Decode([]byte(`{"limit": 20.0 }`), &filter))
	equal(t, "limit", *filter.Limit, 20)
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"key":"a","conversation":"\ud83d\ude00\n日本\u0000\ud83d","tags":["x"],"message_count":3}`)
	f.Fuzz(func(t *testing.T, body string) {
		var request, again SaveRequest
		if err := Decode([]byte(body), &request); err != nil {
			equal(t, "is a refusal", errors.Is(err, ErrInvalid), true)
			return
		}
		check(t, Decode(JSON(request), &again))
		equal(t, "conversation once encoded", again.Conversation, request.Conversation)
	})
}

func FuzzRecordFile(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/v1/*/*" + recordSuffix)) {
		f.Add(must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := decodeRecord(data); err == nil && r.Key == "" {
			t.Error("a record without a key was accepted")
		}
		r := &record{head: head{Info: Info{Key: "k", Title: strings.ToValidUTF8(string(data), "")}}, comments: []Comment{}}
		r.setConversation(string(data))
		if back := must(decodeRecord(must(r.encode()))); !reflect.DeepEqual(back, r) {
			t.Errorf("wrote %+v, read %+v", r, back)
		}
	})
}

// Whatever the index holds, a save succeeds and no record is lost.
func FuzzIndex(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1/index"))[headerSize:], 2, int64(0))
	f.Fuzz(func(t *testing.T, lines []byte, count int, passed int64) {
		s := newStore(t)
		s.limits.Count = 2
		save(s, "a", "b")
		folder := must(os.Stat(s.recordsDir())).ModTime().UnixNano()
		h := header{Version: indexVersion, FolderTime: folder, Size: int64(len(lines)), Count: count, Passed: passed, Counter: 2, Checksum: 1}
		check(t, os.WriteFile(filepath.Join(s.dir, "index"), append(h.encode(), lines...), 0o600))
		save(another(s), "c")
		check(t, s.Reopen())
		equal(t, "listed or restorable", len(must(s.List()))+len(must(s.Trash())), 3)
	})
}

func FuzzText(f *testing.F) {
	f.Add("## User\r\nİx\n**AI**: 日本\xff", "X", 1)
	f.Fuzz(func(t *testing.T, text, phrase string, n int) {
		_, kept, cut := strings.Cut(lastMessages(text, max(n, 1)), "...]\n\n")
		if cut && !strings.HasSuffix(text, kept) {
			t.Errorf("kept %q, which is not the end", kept)
		}
		r := SaveRequest{Conversation: text}
		r.FillSummary()
		equal(t, "the summary is one line", r.Summary != "" && !strings.Contains(r.Summary, "\n"), true)
		_, _ = parseTime("", phrase)
	})
}
