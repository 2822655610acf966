// Command holdworld gives a browser test its scratch workstation: it prints a
// World as JSON, and keeps it until stdin closes. The arguments are the real
// agents to add. With -build it only builds the programs.
package main

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"

	"reins/e2e/harness/world"
)

func main() {
	build := flag.Bool("build", false, "build reins, the stand-in and this program")
	desktop := flag.Bool("build-desktop", false, "build reins with its tray and windows, and the panel's stand-in")
	flag.Parse()
	run := hold
	if *build {
		run = buildAll
	} else if *desktop {
		run = buildDesktop
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func buildAll() error {
	if err := world.Build(); err != nil {
		return err
	}
	return world.BuildProgram("holdworld", "./e2e/harness/holdworld")
}

func buildDesktop() error {
	if err := world.BuildProgram("panel", "./e2e/standin/panel"); err != nil {
		return err
	}
	return world.BuildProgram("reins-gui", ".")
}

func hold() error {
	w, err := world.New()
	if err != nil {
		return err
	}
	defer w.Close()
	if flag.NArg() > 0 {
		if err := w.UseAgents(flag.Args()...); err != nil {
			return err
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(w); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
