package process

import "testing"

func FuzzStatIsReadWhateverTheName(f *testing.F) {
	f.Add("a) Z 9 (b\n")
	f.Fuzz(func(t *testing.T, name string) {
		_, _ = parseStat(name)
		got, err := parseStat("7 (" + name + ") S 3 7 7 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 4242 0\n")
		if want := (stat{entry{name, 3}, 4242, false}); got != want || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
