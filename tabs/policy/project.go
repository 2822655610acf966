package policy

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/shell"
	"reins/internal/workspace"
)

// maxSearched bounds the look through a folder that a command would search. Past it, the user decides.
const maxSearched = 20_000

var errGuarded = errors.New("the folder holds something guarded")

// project is the real path of a tab's folder.
type project struct{ root string }

// openProject refuses a folder that holds the home folder: everything is inside that.
func openProject(dir string) (project, bool) {
	root, err := workspace.Folder(dir)
	if err != nil {
		return project{}, false
	}
	if home, err := workspace.Folder("~"); err == nil {
		if _, holdsHome := workspace.Within(root, home); holdsHome {
			return project{}, false
		}
	}
	return project{root}, true
}

// absolute does not clean the path, since "link/.." is not where the link is.
func (p project) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return p.root + string(filepath.Separator) + name
}

func (p project) isRoot(dir string) bool {
	resolved, err := workspace.Resolve(p.absolute(dir))
	return err == nil && resolved == p.root
}

func (p project) mayRead(read shell.Read) bool {
	if !read.Glob {
		return p.mayTouch(read.Path, read.Reach)
	}
	// Some shells match ".." with ".*", and Go cleans the paths it matches.
	folder, pattern := path.Split(read.Path)
	if strings.HasPrefix(pattern, ".") || strings.Contains(read.Path, "..") || strings.ContainsAny(folder, "*?") ||
		!p.mayTouch(folder+".", shell.Named) {
		return false
	}
	matches, err := fs.Glob(os.DirFS(p.absolute(folder)), pattern)
	return err == nil && !slices.ContainsFunc(matches, func(name string) bool {
		// The program would take such a name for an option.
		return strings.HasPrefix(name, "-") || !p.mayTouch(folder+name, read.Reach)
	})
}

// mayTouch reports whether a path is an ordinary part of the project, by its name and by where it leads.
func (p project) mayTouch(name string, reach shell.Reach) bool {
	// A tool may expand ~ or read an address, and Windows has drive-relative and rooted paths.
	if name == "" || name[0] == '~' || !filepath.IsAbs(name) && (strings.Contains(name, ":") || os.IsPathSeparator(name[0])) {
		return false
	}
	// Tools differ in whether they clean a path before they open it.
	for _, reading := range []string{p.absolute(name), filepath.Clean(p.absolute(name))} {
		resolved, err := workspace.Resolve(reading)
		if err != nil {
			return false
		}
		relative, inside := workspace.Within(p.root, resolved)
		asNamed, _ := workspace.Within(p.root, reading)
		if !inside || guarded(relative) || guarded(asNamed) {
			return false
		}
		if reach != shell.Named && !p.maySearch(relative, reach) {
			return false
		}
	}
	return true
}

// maySearch reports whether nothing private lies within reach under a folder.
func (p project) maySearch(folder string, reach shell.Reach) bool {
	seen := 0
	err := fs.WalkDir(os.DirFS(p.root), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == folder {
			return err
		}
		// Packages bring test keys, and searchers that skip hidden files skip ignored ones too.
		if reach == shell.Visible && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		seen++
		if seen > maxSearched || private(entry.Name()) || entry.Type()&fs.ModeSymlink != 0 && !p.mayTouch(name, shell.Named) {
			return errGuarded
		}
		return nil
	})
	return err == nil || seen == 0 && errors.Is(err, fs.ErrNotExist)
}
