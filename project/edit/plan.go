// Package edit is how every file of Junie's set-up gets changed: changes are
// gathered in a Plan, shown as diffs, and written only if no file has changed since.
package edit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/jsondoc"
	"reins/internal/textfile"
	"reins/internal/workspace"
)

// Plan is a set of changes that has not been written.
type Plan struct {
	// Brings is what an extension that the plan installs contains.
	Brings *api.Contents

	setup           *config.Setup
	files           []*file
	notes, warnings []string
}

// file is one file of a plan. Nil content means that there is no file.
type file struct {
	path, target  string
	before, after []byte
	// mode is for a new file; oldMode is set where a plan changes it.
	mode, oldMode fs.FileMode
	// doc, if set, holds the edits, and untouched is its text without them.
	doc       *jsondoc.Doc
	untouched []byte
	// tree is the folder that the file is mirrored into, if it is.
	tree string
	// prune is the highest folder to remove with the file, if that leaves it empty.
	prune string
}

// New starts an empty plan.
func New(setup *config.Setup) *Plan { return &Plan{setup: setup} }

// Note adds something for the user to know.
func (p *Plan) Note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// Warn adds a consequence that the user must expressly accept.
func (p *Plan) Warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

// Version identifies a file's content. That of a missing file is empty.
func Version(content []byte) string {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// JSON opens a JSON file, which need not exist. Edits of the result become part of the plan.
func (p *Plan) JSON(path string) (*jsondoc.Doc, error) {
	f, err := p.open(path, ".json", p.Note)
	if err != nil {
		return nil, err
	}
	if f.doc == nil {
		if f.doc, err = jsondoc.Parse(path, f.before); err != nil {
			return nil, err
		}
		f.untouched = f.doc.Bytes()
	}
	return f.doc, nil
}

// Text replaces a Markdown file, which need not exist, with what change makes of
// its clean text. The file keeps its line ends and byte order mark.
func (p *Plan) Text(path string, change func(text string) string) error {
	f, err := p.open(path, ".md", p.Warn)
	if err != nil {
		return err
	}
	old := textfile.Clean(f.after)
	if text := change(old); text != old || f.after == nil {
		f.after = append([]byte{}, textfile.Like(f.before, text)...)
	}
	return nil
}

// Expect refuses the plan unless the opened file at path is still the version that the user saw.
func (p *Plan) Expect(path, version string) error {
	for _, f := range p.files {
		if f.path == path && Version(f.before) != version {
			return changedMeanwhile(p.setup.Label(path))
		}
	}
	return nil
}

func changedMeanwhile(what string) error {
	return fault.Conflict("%s changed meanwhile, so nothing was written; look at it again and repeat the edit", what)
}

// open adds a file to the plan. A link may lead out of the project, as people
// share one file between projects, but only to a file of the same sort.
func (p *Plan) open(path, extension string, tell func(string, ...any)) (*file, error) {
	target, err := workspace.Resolve(path)
	if err != nil {
		return nil, fault.Invalid("cannot use %s: %w", path, err)
	}
	for _, f := range p.files {
		if f.target == target {
			return f, nil
		}
	}
	if err := p.setup.CheckTarget(target); err != nil {
		return nil, err
	}
	f := &file{path: path, target: target, mode: 0o644}
	if _, private := workspace.Within(p.setup.Home, path); private {
		f.mode = 0o600
	}
	if p.inProject(path) && !p.inProject(target) {
		if filepath.Ext(target) != extension {
			return nil, fault.Forbidden("%s leads out of the project to %s, which is not a %s file; remove the link", p.setup.Label(path), target, extension)
		}
		tell("%s is a link. The file that changes is outside the project: %s.", p.setup.Label(path), target)
	}
	if f.before, err = textfile.Read(path); err != nil {
		return nil, err
	}
	f.after = f.before
	p.files = append(p.files, f)
	return f, nil
}

func (p *Plan) inProject(path string) bool {
	_, inProject := workspace.Within(p.setup.Dir, path)
	_, inHome := workspace.Within(p.setup.Home, path)
	return inProject && !inHome
}

// changes returns the files that the plan really changes.
func (p *Plan) changes() []*file {
	var changed []*file
	for _, f := range p.files {
		if f.doc != nil {
			if f.after = f.doc.Bytes(); bytes.Equal(f.after, f.untouched) {
				f.after = f.before
			}
		}
		if !same(f.before, f.after) || f.oldMode != 0 {
			changed = append(changed, f)
		}
	}
	return changed
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
