package updater

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"reins/internal/proc"
)

const (
	// The variables REINS_JUNIE_SITE and REINS_JUNIE_BUILDS point these at a mirror.
	junieSite   = "https://junie.jetbrains.com"
	junieBuilds = "https://raw.githubusercontent.com/jetbrains-junie/junie/main/update-info.jsonl"
	// maxDownload is far above the size of the script and of the list of builds.
	maxDownload = "32M"
)

// Junie installs Junie with JetBrains' own script, in the script's usual place.
type Junie struct{}

func localFolder(env proc.Env) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(env.Get("USERPROFILE"), ".local")
	}
	return filepath.Join(env.Get("HOME"), ".local")
}

// currentBuild is the path that names the build in use: a symlink, or on Windows a text file.
func currentBuild(env proc.Env) string {
	return filepath.Join(cmp.Or(env.Get("JUNIE_DATA"), filepath.Join(localFolder(env), "share", "junie")), "current")
}

// Owned implements Recipe. It reads the build from disk, since running the shim may unpack an update.
func (Junie) Owned(env proc.Env, path string) string {
	current := currentBuild(env)
	// npm's package and Homebrew link their own launcher into the same folder.
	isShim := filepath.Dir(path) == filepath.Join(localFolder(env), "bin") && ownerOf(path) == unknownOwner
	if !isShim && !strings.HasPrefix(path, filepath.Dir(current)+string(filepath.Separator)) {
		return ""
	}
	if target, err := os.Readlink(current); err == nil {
		return filepath.Base(target)
	}
	build, _ := os.ReadFile(current)
	return strings.TrimSpace(string(build))
}

// Latest implements Recipe.
func (Junie) Latest(ctx context.Context, tools Tools) (string, error) {
	path, cleanUp, err := download(ctx, tools, cmp.Or(tools.Env.Get("REINS_JUNIE_BUILDS"), junieBuilds), "builds.jsonl")
	if err != nil {
		return "", err
	}
	defer cleanUp()
	list, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	platform := strings.NewReplacer("darwin", "macos", "arm64", "aarch64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	var latest string
	for line := range strings.Lines(string(list)) {
		var build struct{ Version, Platform string }
		if json.Unmarshal([]byte(line), &build) == nil && build.Platform == platform && compareVersions(build.Version, latest) > 0 {
			latest = build.Version
		}
	}
	if latest == "" {
		return "", fmt.Errorf("JetBrains lists no build of Junie for %s", platform)
	}
	return latest, nil
}

// Install implements Recipe.
func (j Junie) Install(ctx context.Context, tools Tools, build string) error {
	name, shell, shim := "install.sh", []string{"bash"}, "junie"
	if runtime.GOOS == "windows" {
		name, shell, shim = "install.ps1", []string{"powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"}, "junie.bat"
	}
	// Fetched whole before it runs: a script cut short in a pipe would run its first half.
	script, cleanUp, err := download(ctx, tools, cmp.Or(tools.Env.Get("REINS_JUNIE_SITE"), junieSite)+"/"+name, name)
	if err != nil {
		return err
	}
	defer cleanUp()
	restore := noteCurrent(currentBuild(tools.Env))
	tools.Env = tools.Env.With("JUNIE_VERSION=" + build)
	output, err := tools.run(ctx, filepath.Dir(script), shell[0], append(shell[1:], script)...)
	if err == nil && j.Owned(tools.Env, filepath.Join(localFolder(tools.Env), "bin", shim)) != build {
		err = fmt.Errorf("the installer ended without putting it in place:\n%s", output)
	}
	if err != nil {
		return errors.Join(err, restore())
	}
	return nil
}

// noteCurrent returns a function that points current back at the build it names now.
func noteCurrent(current string) (restore func() error) {
	if target, err := os.Readlink(current); err == nil {
		return func() error {
			_ = os.Remove(current)
			return os.Symlink(target, current)
		}
	}
	if build, err := os.ReadFile(current); err == nil {
		return func() error { return os.WriteFile(current, build, 0o600) }
	}
	return func() error { return nil }
}

// download uses curl, which the installer needs anyway, and which follows the user's proxy and certificate settings.
func download(ctx context.Context, tools Tools, address, name string) (path string, cleanUp func(), err error) {
	if _, err := tools.Env.LookPath("curl"); err != nil {
		return "", nil, errors.New("curl is not on PATH; install it, since Junie's installer needs it")
	}
	dir, err := os.MkdirTemp("", "reins-junie-")
	if err != nil {
		return "", nil, err
	}
	path, cleanUp = filepath.Join(dir, name), func() { _ = os.RemoveAll(dir) }
	if _, err := tools.run(ctx, dir, "curl", "-fsSL", "--max-filesize", maxDownload, "--output", path, "--url", address); err != nil {
		cleanUp()
		return "", nil, err
	}
	return path, cleanUp, nil
}
