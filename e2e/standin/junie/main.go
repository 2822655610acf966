// Command junie stands in for JetBrains Junie, which needs an account and
// cannot run in CI. It has Junie's command line, wire formats, files and
// quirks, and no model: a script in the prompt says what it does. It shares no
// types with Reins, so that a misread format does not cancel out.
// docs/testing.md lists the verbs and switches.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"
)

var flags struct {
	acp, resume, fork, brave, version          bool
	sessionID, model, effort, project, task    string
	inputFormat, outputFormat, systemPrompt    string
	configLocations, mcpLocations, positionals []string
}

// ignoredFlags are real flags with nothing behind them here.
var ignoredFlags = []string{
	"skip-update-check", "act-as-interactive", "acp-logging", "share-anonymous-statistics", "verbose",
	"config-default-locations", "mcp-default-locations", "skill-default-locations", "model-default-locations",
	"agent-default-location", "command-default-location", "force",
}

func parseFlags() error {
	set := pflag.NewFlagSet("junie", pflag.ContinueOnError)
	set.ParseErrorsAllowlist.UnknownFlags = on("IGNORE_UNKNOWN_FLAGS")
	set.BoolVar(&flags.acp, "acp", false, "")
	set.BoolVar(&flags.resume, "resume", false, "")
	set.BoolVar(&flags.fork, "fork-session", false, "")
	set.BoolVar(&flags.brave, "brave", false, "")
	set.BoolVar(&flags.version, "version", false, "")
	set.StringVar(&flags.sessionID, "session-id", "", "")
	set.StringVar(&flags.model, "model", os.Getenv("JUNIE_MODEL"), "")
	set.StringVar(&flags.effort, "effort", os.Getenv("JUNIE_EFFORT"), "")
	set.StringVarP(&flags.project, "project", "p", os.Getenv("JUNIE_PROJECT"), "")
	set.StringVar(&flags.task, "task", os.Getenv("JUNIE_TASK"), "")
	set.StringVar(&flags.inputFormat, "input-format", "text", "")
	set.StringVar(&flags.outputFormat, "output-format", "text", "")
	set.StringVar(&flags.systemPrompt, "system-prompt", "", "")
	set.StringArrayVar(&flags.configLocations, "config-location", filepath.SplitList(os.Getenv("JUNIE_CONFIG_LOCATION")), "")
	set.StringArrayVar(&flags.mcpLocations, "mcp-location", nil, "")
	for _, name := range ignoredFlags {
		set.Bool(name, false, "")
	}
	for _, name := range []string{"skill-location", "model-location", "cache-dir", "guidelines-filename", "provider"} {
		set.String(name, "", "")
	}
	err := set.Parse(os.Args[1:])
	flags.positionals = set.Args()
	return err
}

func main() {
	dir, _ := os.Getwd()
	record(object{"argv": os.Args[1:], "env": os.Environ(), "cwd": dir})
	if err := parseFlags(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(2)
	}
	if flags.version {
		fmt.Println("Junie version:", version())
		return
	}
	logLine("started")
	fmt.Fprintf(os.Stderr, "Junie %s (pid=%d): log file: %s\n", version(), os.Getpid(), logFile())
	misbehaveAtStart()
	switch {
	case flags.acp:
		serveACP()
	case len(flags.positionals) > 0 && flags.positionals[0] == "list-models":
		listModels()
	default:
		os.Exit(runOneShot())
	}
}

func misbehaveAtStart() {
	time.Sleep(duration("START_DELAY", 0))
	switch setting("START") {
	case "exit":
		fmt.Fprintln(os.Stderr, "Error: could not create the Java Virtual Machine")
		os.Exit(1)
	case "quit":
		os.Exit(0)
	case "junk":
		fmt.Println("<html>this is not JSON-RPC</html>")
		fallthrough
	case "hang":
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}
	if on("NOISY") {
		fmt.Println("[Junie] Checking for updates...")
	}
}
