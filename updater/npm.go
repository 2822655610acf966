package updater

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/proc"
	"reins/internal/workspace"
)

// NPM installs a package in a folder of Reins's own, with no root. Each version has its own
// subfolder, and the file "current" names the one in use.
type NPM struct {
	Package string
	// Program is the command that the package provides.
	Program string
	Dir     string
}

// WithInstalled puts Reins's own installs at the end of PATH, so that an agent the user installed comes first.
func WithInstalled(env proc.Env, recipes map[string]Recipe) proc.Env {
	path := []string{env.Get("PATH")}
	for _, id := range slices.Sorted(maps.Keys(recipes)) {
		if n, ok := recipes[id].(NPM); ok && n.current() != "" {
			path = append(path, n.bin(n.current()))
		}
	}
	return env.With("PATH=" + strings.Join(path, string(filepath.ListSeparator)))
}

func (n NPM) bin(version string) string { return filepath.Join(n.Dir, version, "node_modules", ".bin") }

func (n NPM) current() string {
	version, _ := os.ReadFile(filepath.Join(n.Dir, "current"))
	return string(version)
}

// Owned implements Recipe.
func (n NPM) Owned(_ proc.Env, path string) string {
	if filepath.Dir(path) != n.bin(n.current()) {
		return ""
	}
	return n.current()
}

// Latest implements Recipe.
func (n NPM) Latest(ctx context.Context, tools Tools) (string, error) {
	version, err := n.view(ctx, tools, "latest", "version")
	if err == nil && (version == "" || versionIn(version) != version) {
		err = fmt.Errorf("npm gave %q as the version of %s", version, n.Package)
	}
	return version, err
}

func (n NPM) view(ctx context.Context, tools Tools, version, field string) (string, error) {
	for _, program := range []string{"node", "npm"} {
		if _, err := tools.Env.LookPath(program); err != nil {
			return "", fmt.Errorf("%s is not on PATH; install Node.js 22 or newer, from nodejs.org or your package manager", program)
		}
	}
	if err := os.MkdirAll(n.Dir, 0o700); err != nil {
		return "", err
	}
	tools.Progress = nil
	output, err := tools.run(ctx, n.Dir, "npm", "view", "--json=false", "--loglevel=error", "--no-update-notifier", n.Package+"@"+version, field)
	var value string
	for line := range strings.SplitSeq(output, "\n") {
		if line != "" && !strings.HasPrefix(line, "npm ") && !strings.HasPrefix(line, "(") { // npm's and Node's own warnings
			value = line
		}
	}
	return value, err
}

func (n NPM) checkNode(ctx context.Context, tools Tools, version string) error {
	wanted, err := n.view(ctx, tools, version, "engines.node")
	if err != nil {
		return err
	}
	tools.Progress = nil
	have, err := tools.run(ctx, n.Dir, "node", "--version")
	least, isFloor := strings.CutPrefix(wanted, ">=")
	if least = strings.TrimSpace(least); err == nil && isFloor && compareVersions(versionIn(have), least) < 0 {
		return fmt.Errorf("it needs Node.js %s or newer, and this machine has %s; update Node.js", least, have)
	}
	return err
}

// Install implements Recipe.
func (n NPM) Install(ctx context.Context, tools Tools, version string) error {
	if err := n.checkNode(ctx, tools, version); err != nil {
		return err
	}
	defer n.prune()
	dir := filepath.Join(n.Dir, version)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	npm := func(args ...string) error {
		_, err := tools.run(ctx, dir, "npm", append(args, "--prefix", dir, "--no-audit", "--no-fund", "--no-update-notifier")...)
		return err
	}
	// Of all the packages, only the agent's own may run a script: OpenCode's picks its binary.
	if err := npm("install", "--ignore-scripts", "--save-exact", "--loglevel=http", n.Package+"@"+version); err != nil {
		return err
	}
	if err := npm("rebuild", n.Package); err != nil {
		return err
	}
	if _, err := tools.run(ctx, dir, filepath.Join(n.bin(version), n.Program), "--version"); err != nil {
		return fmt.Errorf("the new version does not run: %w", err)
	}
	return workspace.WriteFile(filepath.Join(n.Dir, "current"), []byte(version), 0o600)
}

// prune removes every version but the one in use. What is still open on Windows goes next time.
func (n NPM) prune() {
	entries, _ := os.ReadDir(n.Dir)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != n.current() {
			_ = os.RemoveAll(filepath.Join(n.Dir, entry.Name()))
		}
	}
}
