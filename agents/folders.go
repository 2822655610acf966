package agents

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/workspace/git"
)

// maxFoldersBelow bounds the look through a project to some tenths of a second. Past it, the user decides.
const maxFoldersBelow = 20_000

// ProjectFolders returns dir and the folders above it, as far as the top of its repository.
func ProjectFolders(dir string) []string {
	home, _ := os.UserHomeDir() // without one, nothing is the user's own
	var folders []string
	// What is in the home folder is the user's own configuration.
	for folder := dir; folder != home && !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folders
		}
	}
	return folders[:min(len(folders), 1)]
}

// foldersHolding returns the folders below dir that have an entry of this name, and whether it looked in all of them.
// Like the agents, it leaves out what git ignores.
func foldersHolding(name, dir string) (folders []string, all bool) {
	ignored, _ := git.Repo{Dir: dir}.Files(context.Background(), "--others", "--ignored", "--directory") // outside git, nothing is
	skipped, seen := map[string]bool{}, 0
	for _, name := range ignored {
		skipped[filepath.Join(dir, name)] = true
	}
	// A folder that cannot be read is as closed to the agent.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return nil //nolint:nilerr // see above
		}
		if parent := filepath.Dir(path); strings.EqualFold(entry.Name(), name) && parent != dir {
			folders = append(folders, parent)
		}
		switch {
		case !entry.IsDir():
			return nil
		case entry.Name() == ".git" || skipped[path]:
			return fs.SkipDir
		}
		if seen++; seen > maxFoldersBelow {
			return fs.SkipAll
		}
		return nil
	})
	return folders, seen <= maxFoldersBelow
}
