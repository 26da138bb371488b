// Takeover hands work from one coding-agent conversation to the next.
package main

import (
	"os"

	"takeover/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
