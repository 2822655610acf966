package edit

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"reins/internal/fault"
	"reins/internal/workspace"
)

// An extension is text and a few scripts. These limits leave room for a bundled
// program, and refuse a wrongly chosen folder before it fills memory.
const (
	maxTreeFiles = 5000
	maxTreeBytes = 100 << 20
)

// Tree is the files of a folder, by slash-separated relative path.
type Tree map[string]Blob

// Blob is a file of a Tree.
type Blob struct {
	Data       []byte
	Executable bool
}

func (b Blob) mode() fs.FileMode {
	if b.Executable {
		return 0o755
	}
	return 0o644
}

// ReadTree reads the folder dir, less .git and what skip names. Links are followed,
// but not out of the folder confine, which holds dir.
func ReadTree(confine, dir string, skip func(name string) bool) (Tree, error) {
	root, err := os.OpenRoot(confine)
	if err != nil {
		return nil, fault.Invalid("%w", err)
	}
	defer root.Close()
	start, inside := workspace.Within(confine, dir)
	if !inside {
		return nil, fault.Invalid("%s lies outside %s", dir, confine)
	}
	reader := treeReader{files: root.FS(), start: start, skip: skip, tree: Tree{}}
	if err := reader.read("."); err != nil {
		return nil, fault.Invalid("cannot read %s: %w", dir, err)
	}
	return reader.tree, nil
}

type treeReader struct {
	files   fs.FS
	start   string
	skip    func(string) bool
	tree    Tree
	entries int
	bytes   int64
}

func (r *treeReader) read(name string) error {
	if path.Base(name) == ".git" || r.skip != nil && r.skip(name) {
		return nil
	}
	full := path.Join(r.start, name)
	info, err := fs.Stat(r.files, full)
	if err != nil {
		return err
	}
	r.entries, r.bytes = r.entries+1, r.bytes+info.Size()
	switch {
	case r.entries > maxTreeFiles || r.bytes > maxTreeBytes:
		return fault.Invalid("it has more than %d files or %d MiB", maxTreeFiles, maxTreeBytes>>20)
	case info.Mode().IsRegular():
		data, err := fs.ReadFile(r.files, full)
		r.tree[name] = Blob{data, info.Mode()&0o100 != 0}
		return err
	case !info.IsDir():
		return fault.Invalid("%s is not a regular file", name)
	}
	entries, err := fs.ReadDir(r.files, full)
	for _, entry := range entries {
		if err := r.read(path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return err
}

// Mirror makes the folder dir hold exactly tree. An empty tree removes the folder.
func (p *Plan) Mirror(dir string, tree Tree) error {
	target, err := workspace.Resolve(dir)
	if err != nil {
		return fault.Invalid("cannot use %s: %w", dir, err)
	}
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() || p.inProject(dir) && target != dir {
		return fault.Forbidden("%s is a link or lies behind one, and Reins would replace what it leads to; remove the link", p.setup.Label(dir))
	}
	old := Tree{}
	if _, err := os.Stat(target); !errors.Is(err, fs.ErrNotExist) {
		if old, err = ReadTree(target, target, nil); err != nil {
			return err
		}
	}
	all := maps.Clone(old)
	maps.Copy(all, tree)
	// What goes comes first, as a file may give way to a folder of the same name.
	names := slices.Sorted(maps.Keys(all))
	kept := func(name string) bool { _, ok := tree[name]; return ok }
	for _, name := range append(slices.DeleteFunc(slices.Clone(names), kept), slices.Sorted(maps.Keys(tree))...) {
		f := &file{
			path: filepath.Join(dir, name), target: filepath.Join(target, name), tree: target, prune: filepath.Dir(target),
			before: old[name].Data, after: tree[name].Data, mode: all[name].mode(),
		}
		if f.redirected() {
			return fault.Forbidden("%s is a link, which Reins does not write through; remove it", p.setup.Label(f.path))
		}
		if f.before != nil && old[name].mode() != f.mode && runtime.GOOS != "windows" {
			f.oldMode = old[name].mode()
		}
		p.files = append(p.files, f)
	}
	return nil
}
