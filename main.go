// Command reins runs coding agents in tabs on a workstation, and lets a phone join them.
package main

import (
	_ "embed"
	"os"

	"reins/app/cli"
)

//go:embed FyneApp.toml
var metadata string

func main() { os.Exit(cli.Main(metadata)) }
