// Takeover hands work from one Claude Code conversation to the next.
package main

import (
	"os"

	"takeover/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
