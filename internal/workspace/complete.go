package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"reins/internal/workspace/git"
)

const (
	// maxCompletions is what a menu above a phone's keyboard can usefully scroll through.
	maxCompletions = 20
	// maxWalked bounds the search of a folder outside git, which may be a whole home folder.
	maxWalked = 50_000
)

// Complete returns the files under dir that best match query, as relative paths with forward
// slashes. In a git repository it leaves out ignored files.
func Complete(ctx context.Context, dir, query string) ([]string, error) {
	paths, err := git.Repo{Dir: dir}.Files(ctx, "--cached", "--others")
	if err != nil || len(paths) == 0 {
		if paths, err = walkFiles(ctx, dir); err != nil {
			return nil, err
		}
	}
	type match struct {
		path string
		rank int
	}
	var best []match
	query = strings.ToLower(query)
	for _, path := range paths {
		rank, ok := rankPath(strings.ToLower(path), query)
		if !ok {
			continue
		}
		at, repeated := slices.BinarySearchFunc(best, match{path, rank}, func(a, b match) int {
			return cmp.Or(a.rank-b.rank, len(a.path)-len(b.path), strings.Compare(a.path, b.path))
		})
		if repeated || at == maxCompletions {
			continue
		}
		// Git still lists a file that was deleted but not committed.
		if _, err := os.Lstat(dir + "/" + path); err == nil {
			best = slices.Insert(best[:min(len(best), maxCompletions-1)], at, match{path, rank})
		}
	}
	found := make([]string, len(best))
	for i := range best {
		found[i] = best[i].path
	}
	return found, nil
}

// rankPath prefers a match in the file's name, then in its path, then scattered letters.
func rankPath(path, query string) (int, bool) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	switch {
	case strings.HasPrefix(name, query):
		return 0, true
	case strings.Contains(name, query):
		return 1, true
	case strings.Contains(path, query):
		return 2, true
	}
	for _, letter := range query {
		var found bool
		if _, path, found = strings.Cut(path, string(letter)); !found {
			return 0, false
		}
	}
	return 3, true
}

func walkFiles(ctx context.Context, dir string) ([]string, error) {
	var paths []string
	walked := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		walked++
		switch {
		case path == ".":
			if err != nil {
				return folderFault(dir, err)
			}
		case walked > maxWalked:
			return fs.SkipAll
		case !entry.IsDir():
			paths = append(paths, path)
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return paths, err
}
