package jsonedit

import (
	"encoding/json"
	"strings"
	"testing"
)

func parse(t *testing.T, source string) *Document {
	t.Helper()
	doc, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func wantText(t *testing.T, doc *Document, want string) {
	t.Helper()
	if got, err := doc.Bytes(); err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestAdditionsCopyTheLayoutAndCanBeUndone(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"empty":         {"{}", "{\n  \"a\": {\n    \"b\": [\n      \"x\"\n    ]\n  }\n}"},
		"one line":      {`{"k":1}`, `{"k":1,"a":{"b":["x"]}}`},
		"tabs and CRLF": {"{\r\n\t\"a\": {}\r\n}\r\n", "{\r\n\t\"a\": {\r\n\t\t\"b\": [\r\n\t\t\t\"x\"\r\n\t\t]\r\n\t}\r\n}\r\n"},
		"inline list":   {"{\n  \"a\": {\"b\": [1, 2]}\n}", "{\n  \"a\": {\"b\": [1, 2, \"x\"]}\n}"},
		"spaced list":   {`{"a":{"b":[ ]}}`, `{"a":{"b":["x" ]}}`},
		"null":          {`{"a":null}`, `{"a":{"b":["x"]}}`},
		"repeated key":  {`{"a":1,"a":{}}`, `{"a":1,"a":{"b":["x"]}}`},
		"escaped key":   {`{"\u0061":{}}`, `{"\u0061":{"b":["x"]}}`},
		"UTF-8 mark":    {"\ufeff{\"a\":{}}", "\ufeff{\"a\":{\"b\":[\"x\"]}}"},
		"UTF-16":        {utf16LE(`{"a":{}}`), utf16LE(`{"a":{"b":["x"]}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			doc := parse(t, c.before)
			list, err := doc.Root().Array("a", "b")
			if err != nil {
				t.Fatal(err)
			}
			list.Append("x")
			wantText(t, doc, c.after)

			doc = parse(t, c.after)
			doc.Root().Get("a", "b").DeleteItems(func(n Node) bool { return n.Text() == "x" })
			doc.Root().Prune(parse(t, c.before).Root(), "a", "b")
			wantText(t, doc, c.before)
		})
	}
}

func utf16LE(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestDeletingTheLastValueLeavesNoComma(t *testing.T) {
	doc := parse(t, `{"a": [1 , "x"] , "b": 2}`)
	doc.Root().Get("a").DeleteItems(func(n Node) bool { return n.Text() == "x" })
	doc.Root().Delete("b")
	wantText(t, doc, `{"a": [1]}`)
}

func TestErrorsGiveThePlace(t *testing.T) {
	for source, want := range map[string]string{
		"{\n  \"a\": 1,\n}":          "line 3, column 1",
		"{\n  // why\n}":             "line 2, column 3",
		"{\"日本語\": 1 2}":             "line 1, column 11",
		"\ufeff{x}":                  "line 1, column 2",
		"{\"a\": [":                  "unexpected end",
		"\n[]":                       "line 2, column 1: expected an object",
		strings.Repeat("[", 1000000): "exceeded max depth",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", source, err, want)
		}
	}
}

func FuzzLookingChangesNothing(f *testing.F) {
	f.Add(" {\"a\" : [ 1e5 ,-0.0,\ttrue,null , \"]\\\\\",{ },[\r\n], [[{\"}\\\"\":false}]] ] , \"\":\"\" }\n")
	var visit func(Node)
	visit = func(n Node) {
		for _, key := range n.Keys() {
			visit(n.Get(key))
		}
		for _, item := range n.Items() {
			visit(item)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		if doc, err := Parse([]byte(source)); err == nil && json.Valid([]byte(source)) {
			visit(doc.Root())
			wantText(t, doc, source)
		}
	})
}

func TestWhatIsNotLookedAtIsNotParsed(t *testing.T) {
	source := []byte(`{"history":[` + strings.Repeat(`{"a":[1]},`, 10000) + `0],"servers":{}}`)
	allocations := testing.AllocsPerRun(1, func() {
		doc, _ := Parse(source)
		doc.Root().Get("servers").Set("ours", 1)
	})
	if allocations > 200 {
		t.Errorf("%v allocations", allocations)
	}
}
