package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// setting reads a switch from the file standin/<NAME> in the Junie home, which
// a test can change while Reins runs, or else from JUNIE_STANDIN_<NAME>.
func setting(name string) string {
	if value, err := os.ReadFile(inHome("standin", name)); err == nil {
		return strings.TrimSpace(string(value))
	}
	return os.Getenv("JUNIE_STANDIN_" + name)
}

func on(name string) bool { return setting(name) == "1" }

func duration(name string, fallback time.Duration) time.Duration {
	if d, err := time.ParseDuration(setting(name)); err == nil {
		return d
	}
	return fallback
}

// oldBuild selects the wire format of June 2026.
func oldBuild() bool { return on("OLD_BUILD") }

func version() string {
	if oldBuild() {
		return "26.6.29 (2144.7)"
	}
	return cmp.Or(setting("VERSION"), "26.11.1 (4020.7)")
}

func inHome(parts ...string) string {
	user, _ := os.UserHomeDir()
	home := cmp.Or(os.Getenv("JUNIE_HOME"), filepath.Join(user, ".junie"))
	return filepath.Join(append([]string{home}, parts...)...)
}

var logFile = sync.OnceValue(func() string {
	return inHome("logs", fmt.Sprintf("log-%s-pid-%d.log", time.Now().Format("2006-01-02_15-04-05"), os.Getpid()))
})

// logLine writes to the log file that Junie names on stderr.
func logLine(text string) {
	appendFile(logFile(), []byte(time.Now().Format(time.DateTime)+" INFO "+text+"\n"))
}

// record notes what this process was given, for tests to assert on.
func record(entry object) {
	if path := os.Getenv("JUNIE_STANDIN_LOG"); path != "" {
		entry["pid"] = os.Getpid()
		appendFile(path, jsonLine(entry))
	}
}

type object = map[string]any

func jsonLine(value any) []byte { return append(must(json.Marshal(value)), '\n') }

// must ends the stand-in on a fault in the test's own set-up.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func appendFile(path string, data []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	file := must(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(file.Write(data))
	check(file.Close())
}

// readJSON leaves into untouched if the file is missing or broken.
func readJSON(path string, into any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, into)
	}
}

func replaceFile(path string, data []byte) {
	temporary := path + "." + newID()
	appendFile(temporary, data)
	check(os.Rename(temporary, path))
}
