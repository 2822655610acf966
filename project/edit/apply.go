package edit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/workspace"
)

// writing makes the check and the write of one plan a single step, for two screens that save at once.
var writing sync.Mutex

// Settle returns the preview, and applies the plan if confirm is that preview's digest.
func (p *Plan) Settle(confirm string) (api.EditPreview, error) {
	preview := p.Preview()
	switch confirm {
	case "":
		return preview, nil
	case preview.Digest:
		preview.Applied = true
		return preview, p.Apply()
	}
	return api.EditPreview{}, changedMeanwhile("A file of this edit")
}

// Apply writes the plan, each file atomically. It refuses if one has changed since it
// was read, and puts back those already written if one cannot be.
func (p *Plan) Apply() error {
	writing.Lock()
	defer writing.Unlock()
	changes := p.changes()
	for _, f := range changes {
		var now []byte
		if info, err := os.Stat(f.path); err == nil && !info.IsDir() {
			if now, err = os.ReadFile(f.path); err != nil {
				return fault.Conflict("nothing was written: %w", err)
			}
		}
		if f.redirected() || !same(now, f.before) {
			return changedMeanwhile(p.setup.Label(f.path))
		}
	}
	for i, f := range changes {
		if err := f.write(f.after, f.mode); err != nil {
			for _, done := range slices.Backward(changes[:i]) {
				err = errors.Join(err, done.write(done.before, done.modeBefore()))
			}
			return fault.Conflict("cannot write %s, so the edit was undone: %w", p.setup.Label(f.path), err)
		}
	}
	return nil
}

// redirected reports whether a link leads the file's path anywhere but to its target.
func (f *file) redirected() bool {
	resolved, err := workspace.Resolve(f.path)
	return err == nil && resolved != f.target
}

func (f *file) modeBefore() fs.FileMode {
	if f.oldMode != 0 {
		return f.oldMode
	}
	return f.mode
}

func (f *file) write(content []byte, mode fs.FileMode) error {
	if content == nil {
		return f.remove()
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o755); err != nil { //nolint:gosec // folders of a repository
		return err
	}
	if err := workspace.WriteFile(f.target, content, mode); err != nil || f.oldMode == 0 {
		return err
	}
	return os.Chmod(f.target, mode)
}

// remove deletes the file, and the folders that this leaves empty.
func (f *file) remove() error {
	if err := os.Remove(f.target); err != nil || f.prune == "" {
		return err
	}
	for dir := filepath.Dir(f.target); os.Remove(dir) == nil && dir != f.prune; {
		dir = filepath.Dir(dir)
	}
	return nil
}
