// Package jsondoc reads and edits JSON files that people own. An edit changes
// only its own lines: other keys, their order, comments, indentation, line
// ends and the byte order mark stay. Errors name the file, line and column.
package jsondoc

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"reins/internal/fault"
	"reins/internal/textfile"
)

// maxDepth stops a file of nothing but brackets before the recursive parser sees it.
const maxDepth = 10_000

// Doc is a JSON file whose top level is an object.
type Doc struct {
	// Path names the file in errors.
	Path string

	source  []byte // as parsed, without the byte order mark
	bom     bool
	newline string
	root    hujson.Value
}

// Read parses the file at path. A missing file reads as an empty object.
func Read(path string) (*Doc, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads data, which may have comments and trailing commas. Blank data
// reads as an empty object.
func Parse(path string, data []byte) (*Doc, error) {
	source, bom := bytes.CutPrefix(data, []byte(textfile.BOM))
	doc := &Doc{Path: path, source: source, bom: bom, newline: textfile.Newline(source)}
	if len(bytes.TrimSpace(source)) == 0 {
		doc.source = []byte("{}" + doc.newline)
	}
	if nesting(doc.source) > maxDepth {
		return nil, fault.Invalid("%s nests more than %d levels deep", path, maxDepth)
	}
	var err error
	if doc.root, err = hujson.Parse(doc.source); err != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "invalid literal: ")
		if strings.HasSuffix(cause, ": ") {
			// The parser would quote the text, which may be a key that lost its quotes.
			cause += "not a JSON value (check quotes and backslashes)"
		}
		return nil, fault.Invalid("%s, %s; correct the file", path, cause)
	}
	if root := doc.Get(); !root.IsObject() {
		return nil, root.Errorf("the file must hold one object, {...}")
	}
	return doc, nil
}

// nesting is an upper bound on the depth of source.
func nesting(source []byte) int {
	depth, deepest := 0, 0
	for _, c := range source {
		switch c {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// Bytes returns the file with every edit so far.
func (d *Doc) Bytes() []byte {
	if d.bom {
		return append([]byte(textfile.BOM), d.root.Pack()...)
	}
	return d.root.Pack()
}

// Standard reports whether the file is plain JSON, with no comment or trailing comma.
func (d *Doc) Standard() bool { return d.root.IsStandard() }

// Get returns the value at path, whose steps are keys or decimal indexes.
func (d *Doc) Get(path ...string) Node {
	return Node{doc: d, value: &d.root}.Get(path...)
}

func (d *Doc) place(offset int) string {
	before := d.source[:min(offset, len(d.source))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("%s, line %d, column %d", d.Path, bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}
