// Package world lays out a scratch workstation for one test: a home folder, a
// git project, the Junie stand-in and, on request, real agents with a scripted
// model. Go tests, browser tests and benchmarks all start from it.
package world

import (
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"reins/e2e/standin/model"
)

// World is a scratch workstation. Nothing of the developer's own is in its environment.
type World struct {
	// Root holds all the other folders.
	Root      string `json:"root"`
	Home      string `json:"home"`
	Data      string `json:"data"`
	JunieHome string `json:"junieHome"`
	// Project is a git repository with README.md committed.
	Project string `json:"project"`
	// Bin is first on PATH.
	Bin string `json:"bin"`
	// Binary is the reins to run.
	Binary string            `json:"binary"`
	Env    map[string]string `json:"env"`
	// Model is set by UseAgents.
	Model *model.Server `json:"-"`

	server *httptest.Server
}

// Readme is the text of the project's one file.
const Readme = "# Sample project\n\nfirst line\nsecond line\n"

// New makes a World around the programs that Build left.
func New() (*World, error) {
	// Unix sockets need a short path, which t.TempDir does not give.
	root, err := os.MkdirTemp("", "reins-")
	if err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(root, name) }
	w := &World{
		Root: root, Home: in("home"), Data: in("data"), JunieHome: in("home/.junie"), Project: in("home/project"), Bin: in("bin"),
		Binary: Program("reins"),
	}
	w.Env = map[string]string{
		"HOME": w.Home, "REINS_HOME": w.Data, "JUNIE_HOME": w.JunieHome, "TMPDIR": in("tmp"), "XDG_RUNTIME_DIR": in("run"),
		"PATH": w.Bin + ":/usr/bin:/bin", "SHELL": "/bin/sh", "LANG": "C.UTF-8",
		// Built with the race detector, every command would otherwise sleep for a second as it ends.
		"GORACE": "atexit_sleep_ms=0",
		// Left unset, D-Bus clients would find the developer's bus, and with it their keyring.
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + in("run/no-bus"),
		"DBUS_SYSTEM_BUS_ADDRESS":  "unix:path=" + in("run/no-bus"),
		"JUNIE_BIN":                Program("junie"),
		"JUNIE_STANDIN_LOG":        in("junie.jsonl"),
	}
	for _, dir := range []string{w.Bin, in("tmp"), in("run")} {
		err = errors.Join(err, os.Mkdir(dir, 0o700))
	}
	return w, errors.Join(err,
		os.Symlink(w.Binary, filepath.Join(w.Bin, "reins")),
		WriteFile(filepath.Join(w.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"),
		w.MakeProject(w.Project),
	)
}

// MakeProject makes a git repository with README.md committed.
func (w *World) MakeProject(dir string) error {
	if err := WriteFile(filepath.Join(dir, "README.md"), Readme); err != nil {
		return err
	}
	cmd := w.Command("sh", "-c", "git init -q && git add . && git commit -qm Start")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("making a git project: %w: %s", err, output)
	}
	return nil
}

// Command prepares a program to run in the project, with the World's environment.
func (w *World) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = w.Project
	for name, value := range w.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// UseAgents puts real agents on PATH, by id, and starts their scripted model.
func (w *World) UseAgents(ids ...string) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	cache = filepath.Join(cache, "reins-test")
	commands := map[string][]string{"claude": {"claude-agent-acp"}, "codex": {"codex-acp", "codex"}}
	names := []string{"node"}
	for _, id := range ids {
		if commands[id] == nil {
			commands[id] = []string{id}
		}
		names = append(names, commands[id]...)
	}
	for _, name := range names {
		installed := filepath.Join(cache, "bin", name)
		if _, err := os.Stat(installed); err != nil {
			return fmt.Errorf("%s is not installed for the tests; run e2e/agents/install: %w", name, err)
		}
		err = errors.Join(err, os.Symlink(installed, filepath.Join(w.Bin, name)))
	}
	w.Model = &model.Server{Dir: w.Project}
	w.server = httptest.NewServer(w.Model)
	setup := model.SetupFor(w.server.URL)
	maps.Copy(w.Env, setup.Env)
	maps.Copy(w.Env, setup.Keys)
	// Copilot would otherwise unpack 235 MB into every home.
	w.Env["XDG_CACHE_HOME"] = filepath.Join(cache, "unpacked")
	// It saves a quarter of each start of the agents that are scripts.
	w.Env["NODE_COMPILE_CACHE"] = filepath.Join(cache, "compiled")
	for name, text := range setup.Files {
		err = errors.Join(err, WriteFile(filepath.Join(w.Home, name), text))
	}
	return err
}

// Close removes the World.
func (w *World) Close() error {
	if w.server != nil {
		w.server.CloseClientConnections()
		w.server.Close()
	}
	return os.RemoveAll(w.Root)
}

// WriteFile writes a file and the folders above it.
func WriteFile(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}
