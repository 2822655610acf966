package edit

import (
	"path/filepath"
	"slices"
	"strconv"

	"reins/agents/junie/config"
	"reins/internal/workspace"
)

// AddLocation lists dir in a scope's config.json as one more folder of a kind. The path
// is relative where it can be, so that it survives a clone or a move.
func (p *Plan) AddLocation(scope string, kind config.Kind, dir string) error {
	doc, err := p.JSON(p.setup.ConfigPath(scope))
	if err != nil {
		return err
	}
	base, top := p.setup.Base(scope), p.setup.Dir
	if scope == config.User {
		top = base
	}
	for _, item := range doc.Get(kind.Setting()).Items() {
		if p.setup.Expand(base, item.Text()) == dir {
			return nil
		}
	}
	for _, other := range p.setup.Configs {
		if other.Scope != scope && other.Get(kind.Setting()).Exists() && !doc.Get(kind.Setting()).Exists() {
			p.Note("%s sets %s too, and Junie does not say whether it joins the two lists or takes the project's alone.",
				p.setup.Label(other.Path), kind.Setting())
		}
	}
	if _, inside := workspace.Within(top, dir); inside {
		dir, _ = workspace.Within(base, dir)
	}
	return doc.Append(filepath.ToSlash(dir), kind.Setting())
}

// RemoveLocation undoes AddLocation.
func (p *Plan) RemoveLocation(scope string, kind config.Kind, dir string) error {
	doc, err := p.JSON(p.setup.ConfigPath(scope))
	if err != nil {
		return err
	}
	var listed []int
	for i, item := range doc.Get(kind.Setting()).Items() {
		if p.setup.Expand(p.setup.Base(scope), item.Text()) == dir {
			listed = append(listed, i)
		}
	}
	for _, i := range slices.Backward(listed) {
		doc.Remove(kind.Setting(), strconv.Itoa(i))
		doc.Prune(kind.Setting())
	}
	return nil
}
