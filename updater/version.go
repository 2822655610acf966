package updater

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reins/agents"
	"reins/internal/settings"
)

const unknownOwner = "another installer"

// found is an agent's program on this machine. Either Reins knows its version or it has another owner.
type found struct{ path, version, owner string }

func (u *Updater) find(agent agents.Agent) found {
	env := u.Env()
	path, err := agent.Locate(env)
	if err != nil {
		return found{}
	}
	if recipe := u.Recipes[agent.Info().ID]; recipe != nil {
		if version := recipe.Owned(env, path); version != "" {
			return found{path: path, version: version}
		}
	}
	return found{path: path, owner: ownerOf(path)}
}

func ownerOf(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	folders := strings.Split(filepath.ToSlash(target), "/")
	_, besideModules := os.Stat(filepath.Join(filepath.Dir(path), "node_modules")) // npm's wrappers on Windows
	switch {
	case slices.Contains(folders, "Cellar"), slices.Contains(folders, "Caskroom"):
		return "Homebrew"
	case slices.Contains(folders, "node_modules"), besideModules == nil:
		return "npm"
	}
	return unknownOwner
}

// reported is what a program said of its version. It holds until the file changes.
type reported struct{ File, Version string }

func fileStamp(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	info, err := os.Stat(target)
	if err != nil {
		return ""
	}
	return fmt.Sprint(target, info.Size(), info.ModTime().UnixNano())
}

// Version returns the agent's version if it is known, at once.
func (u *Updater) Version(agent agents.Agent) string {
	program := u.find(agent)
	if known := settings.Recall[reported](u.Settings, "version."+agent.Info().ID); program.owner != "" && known.File == fileStamp(program.path) {
		return known.Version
	}
	return program.version
}

// ReadVersion asks an agent that something else installed for its version, if that is unknown or if forced.
func (u *Updater) ReadVersion(ctx context.Context, agent agents.Agent, force bool) error {
	id, program := agent.Info().ID, u.find(agent)
	// What --version would do to a command that the user added is anyone's guess.
	if program.owner == "" || u.Recipes[id] == nil || !force && u.Version(agent) != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, askDeadline)
	defer cancel()
	output, err := Tools{Env: u.Env(), Supervisor: u.Supervisor}.run(ctx, "", program.path, "--version")
	if err != nil {
		return err
	}
	defer u.Changed()
	return u.Settings.Remember("version."+id, reported{fileStamp(program.path), versionIn(output)})
}

// versionIn prefers a build number in brackets, which Junie prints after its marketing version.
func versionIn(output string) string {
	if build := regexp.MustCompile(`\((\d+(?:\.\d+)+)\)`).FindStringSubmatch(output); build != nil {
		return build[1]
	}
	return regexp.MustCompile(`\d+(\.\d+)+(-[0-9A-Za-z]+(\.\d+)*)?`).FindString(output)
}

// compareVersions orders by the dotted numbers; a pre-release comes before its release.
func compareVersions(a, b string) int { return slices.Compare(versionKey(a), versionKey(b)) }

func versionKey(version string) []int {
	release, _, early := strings.Cut(version, "-")
	key := make([]int, 5) // four numbers at most, then the release's rank
	for i, part := range strings.SplitN(release, ".", len(key)-1) {
		key[i], _ = strconv.Atoi(part)
	}
	if !early {
		key[len(key)-1] = 1
	}
	return key
}
