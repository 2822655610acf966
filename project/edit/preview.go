package edit

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/api"
	"reins/internal/jsondoc"
	"reins/internal/textfile"
	"reins/internal/workspace"
	"reins/project/secret"
)

// maxTreeLines keeps the preview of a large extension small enough for a phone.
// The files past it are listed without their text.
const maxTreeLines = 2000

// Preview shows the plan. Its digest covers every file as it is and as it would be.
func (p *Plan) Preview() api.EditPreview {
	preview := api.EditPreview{Notes: p.notes, Warnings: p.warnings, Brings: p.Brings}
	digest := []byte(strings.Join(p.warnings, "\n") + "\n")
	var mirrored []workspace.Diff
	lines := 0
	for _, f := range p.changes() {
		digest = fmt.Appendf(digest, "%q %s %s %o\n", f.target, Version(f.before), Version(f.after), f.mode)
		before, after := f.shown()
		diff := workspace.Compare(p.setup.Label(f.path), before, after)
		diff.Created, diff.Deleted = f.before == nil, f.after == nil
		if f.tree == "" {
			preview.Diffs = append(preview.Diffs, diff)
			continue
		}
		if diff.Deleted {
			diff.Hunks = nil
		} else if lines += diff.Added + diff.Removed; lines > maxTreeLines {
			diff.Hunks, diff.Truncated = nil, true
		}
		mirrored = append(mirrored, diff)
	}
	preview.Diffs = append(preview.Diffs, mirrored...)
	preview.Digest = Version(digest)
	return preview
}

// shown returns both versions of the file without their secrets. A secret that the
// edit brings in is marked, or changing one would show no difference.
func (f *file) shown() (before, after string) {
	if f.doc == nil && filepath.Ext(f.path) != ".json" {
		return strings.TrimPrefix(string(f.before), textfile.BOM), strings.TrimPrefix(string(f.after), textfile.BOM)
	}
	if f.tree != "" {
		// An extension is shown in full. Only what someone typed into the old copy is private.
		return masked(f.before, func(text, mask string) string {
			if bytes.Contains(f.after, []byte(text)) {
				return text
			}
			return mask
		}), string(f.after)
	}
	var known []string
	before = masked(f.before, func(text, mask string) string {
		known = append(known, text)
		return mask
	})
	after = masked(f.after, func(text, mask string) string {
		if len(known) > 0 && !slices.Contains(known, text) {
			return mask + " (new)"
		}
		return mask
	})
	return before, after
}

func masked(content []byte, show func(text, mask string) string) string {
	doc, err := jsondoc.Parse("", content)
	if err != nil || len(content) == 0 {
		return string(content) // only an extension's own data files get here
	}
	doc.RewriteStrings(func(path []string, before, text string) string {
		if mask := secret.InJSON(path, before, text); mask != text {
			return show(text, mask)
		}
		return text
	})
	// People comment out a line, key and all.
	doc.RewriteComments(func(comment string) string {
		bare := strings.ReplaceAll(comment, `"`, "")
		if mask := secret.Text(bare); mask != bare {
			return mask
		}
		return comment
	})
	return strings.TrimPrefix(string(doc.Bytes()), textfile.BOM)
}
