package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"takeover/internal/testhome"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"takeover": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, testhome.Env(home)...)
			return os.MkdirAll(home, 0o700)
		},
	})
}
