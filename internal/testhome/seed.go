package testhome

import "flag"

// SeedProperties makes the property tests of the package that calls it repeatable.
// Pass -rapid.seed=0 to explore with a random seed.
func SeedProperties() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
