package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/fault"
)

// maxSubfolders keeps the picker quick in a folder such as node_modules.
const maxSubfolders = 1000

// Listing is one step of the folder picker.
type Listing struct {
	Path      string      `json:"path"`
	Parent    string      `json:"parent,omitempty"`
	Folders   []Subfolder `json:"folders" nullable:"false"`
	Truncated bool        `json:"truncated,omitempty"`
}

// Subfolder is a folder that can be picked or entered.
type Subfolder struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Git  bool   `json:"git,omitempty" doc:"It is the top of a git repository."`
}

// Folder returns the real, absolute path of an existing folder. A leading ~ is the home folder.
func Folder(path string) (string, error) {
	if strings.TrimSpace(path) == "" {
		return "", fault.Invalid("no folder was given: choose one")
	}
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fault.Invalid("cannot expand ~ (%v): give the folder's full path", err)
		}
		path = home + path[1:]
	}
	dir, err := Resolve(path)
	if err != nil {
		return "", folderFault(path, err)
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", folderFault(path, err)
	}
	if !info.IsDir() {
		return "", fault.Invalid("%s is a file, not a folder: choose the folder that holds it", path)
	}
	return dir, nil
}

func folderFault(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.Invalid("the folder %s does not exist: check the path, or create it", path)
	case errors.Is(err, fs.ErrPermission):
		return fault.Invalid("you have no permission to open %s: choose another folder", path)
	default:
		return fault.Invalid("cannot open the folder %s: %v", path, err)
	}
}

// Subfolders lists the folders in dir, or in the home folder if dir is empty, by name.
// Hidden ones are left out; they can still be opened by path.
func Subfolders(dir string) (Listing, error) {
	if dir == "" {
		dir = "~"
	}
	dir, err := Folder(dir)
	if err != nil {
		return Listing{}, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Listing{}, folderFault(dir, err)
	}
	listing := Listing{Path: dir, Folders: []Subfolder{}}
	if parent := filepath.Dir(dir); parent != dir {
		listing.Parent = parent
	}
	slices.SortStableFunc(entries, byName)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		if listing.Truncated = len(listing.Folders) == maxSubfolders; listing.Truncated {
			break
		}
		_, err := os.Lstat(filepath.Join(path, ".git"))
		listing.Folders = append(listing.Folders, Subfolder{Name: entry.Name(), Path: path, Git: err == nil})
	}
	return listing, nil
}

func byName(a, b fs.DirEntry) int {
	return strings.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name()))
}
