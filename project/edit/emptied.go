package edit

import (
	"strings"

	"reins/agents/junie/config"
	"reins/internal/textfile"
	"reins/internal/workspace"
)

// DeleteIfEmptied deletes an opened file if the plan's edits so far leave nothing in it, and the
// folders in .junie that this leaves empty. A link stays, and so does the file behind it.
func (p *Plan) DeleteIfEmptied(path string) {
	for _, f := range p.changes() {
		left := strings.Join(strings.Fields(textfile.Clean(f.after)), "")
		if f.path != path || f.target != path || left != "" && (left != "{}" || f.doc == nil) {
			continue
		}
		f.doc, f.after = nil, nil
		if _, inside := workspace.Within(p.setup.Base(config.Project), path); inside && p.inProject(path) {
			f.prune = p.setup.Base(config.Project)
		}
	}
}
