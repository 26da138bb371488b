package tomledit

import (
	"strings"
	"testing"
)

var table = Table{"servers", "ours"}

func FuzzAppendThenRemove(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "a = 1", "a = 1\n\n", "\ufeffa = 1\r\n", "# only a comment", "[servers]\n", "[servers.other]\nargs = [\n[1],\n]\n",
		"servers.other.a = 1\n", "[[list]]\na = 1\r\nb = 2", "a = nan\n", "\ufeff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		added, err := table.Append(before, Line("command", `C:\it's "here"`), Line("args", []string{"mcp"}))
		if err != nil {
			t.Skip(err)
		}
		if after, err := table.Remove(added); !strings.HasPrefix(added, before) || err == nil && after != before {
			t.Errorf("%q became %q and then %q", before, added, after)
		}
	})
}

func TestEditsKeepWhatStandsAround(t *testing.T) {
	const file = "a = nan\r\n\r\n[ servers . \"ours\" ] # mine\r\ncommand = 'old'\r\n\r\n[servers.ours.env]\r\ncommand = 'x'\r\n\r\n# about next\r\n[servers.ours2]\r\nb = 1\r\n"
	if got, err := table.Set(file, "command", "new"); err != nil || got != strings.Replace(file, "'old'", `"new"`, 1) {
		t.Errorf("Set gave %q, %v", got, err)
	}
	if got, err := table.Remove(file); err != nil || got != "a = nan\r\n\r\n# about next\r\n[servers.ours2]\r\nb = 1\r\n" {
		t.Errorf("Remove gave %q, %v", got, err)
	}
}

func TestWhatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"servers = { other = { a = 1 } }\n": "header of its own",
		"a = 1\nb = \n":                     "line 2",
		"\xff\xfea\x00=\x001\x00":           "line 1",
		strings.Repeat("#", MaxBytes+1):     "over the limit",
	} {
		if _, err := table.Append(file, "a = 1"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v", file, err)
		}
	}
	if got, err := table.Remove("text = '''\n[servers.ours]\nb = 1\n[c]\n'''\n[servers.ours]\n"); err == nil {
		t.Errorf("a string was changed: %q", got)
	}
}
