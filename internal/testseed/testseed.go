// Package testseed, imported for its effect, makes property tests repeatable.
// Pass -rapid.seed=0 to explore with a random seed.
package testseed

import (
	"flag"

	_ "pgregory.net/rapid" // registers the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
