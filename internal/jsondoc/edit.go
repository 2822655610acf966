package jsondoc

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Set puts value at path, making the objects above it. A value that is already
// equal stays as written, and an object changes member by member.
func (d *Doc) Set(value any, path ...string) error {
	fresh, err := encode(d.Path, value)
	if err != nil {
		return err
	}
	return d.set(fresh, path)
}

func (d *Doc) set(fresh content, path []string) error {
	old := d.Get(path...)
	switch {
	case old.value == nil:
		parent, key := path[:len(path)-1], path[len(path)-1]
		if err := d.ensure(Raw("{}"), parent); err != nil {
			return err
		}
		d.insert(parent, key, fresh)
	case old.Equal(fresh.Node):
	case old.IsObject() && fresh.IsObject() && !fresh.verbatim:
		return d.merge(fresh, path)
	default:
		inline := d.compact() || len(slots(old.value)) > 0 && oneLine(old.value)
		old.value.Value = d.render(fresh, d.indentOf(path), inline, old.value)
	}
	return nil
}

func (d *Doc) merge(fresh content, path []string) error {
	var gone []string
	for key := range d.Get(path...).Members() {
		if fresh.index(key) < 0 {
			gone = append(gone, key)
		}
	}
	for key, member := range fresh.Members() {
		if err := d.set(content{Node: member}, append(slices.Clip(path), key)); err != nil {
			return err
		}
	}
	for _, key := range gone {
		d.Remove(append(slices.Clip(path), key)...)
	}
	return nil
}

// ensure makes an empty container at path unless one of that kind is there.
func (d *Doc) ensure(empty Raw, path []string) error {
	switch node := d.Get(path...); {
	case !node.Exists():
		return d.Set(empty, path...)
	case node.kind() != hujson.Kind(empty[0]):
		return node.Errorf("%q must be of the form %c...%c", path[len(path)-1], empty[0], empty[1])
	}
	return nil
}

// Append adds value to the end of the array at path, making it if need be.
func (d *Doc) Append(value any, path ...string) error {
	fresh, err := encode(d.Path, value)
	if err != nil {
		return err
	}
	if err := d.ensure(Raw("[]"), path); err != nil {
		return err
	}
	d.insert(path, "", fresh)
	return nil
}

// Remove deletes the member or item at path, and reports whether it was there.
func (d *Doc) Remove(path ...string) bool {
	parent, step := d.Get(path[:len(path)-1]...), path[len(path)-1]
	i := parent.index(step)
	if i < 0 {
		return false
	}
	closeGap(parent.value, i)
	switch c := parent.value.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
		d.Remove(path...) // an earlier copy of the key would come back into force
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
	return true
}

// Prune removes the container at path if it is empty, and then each one above it that is.
func (d *Doc) Prune(path ...string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		node := d.Get(path...)
		if !node.IsArray() && !node.IsObject() || len(slots(node.value)) > 0 || len(bytes.TrimSpace(*tail(node.value))) > 0 {
			return
		}
		d.Remove(path...)
	}
}

// Move gives item from of the array at path the index to, and reports whether both exist.
func (d *Doc) Move(from, to int, path ...string) bool {
	items := d.Get(path...).Items()
	if min(from, to) < 0 || max(from, to) >= len(items) {
		return false
	}
	for from != to {
		next := from + 1
		if to < from {
			next = from - 1
		}
		a, b := items[from].value, items[next].value
		a.Value, b.Value, from = b.Value, a.Value, next
	}
	return true
}

// RewriteStrings replaces each string value with what rewrite returns for it.
// path holds the keys above the value; before is the item before it in an array.
func (d *Doc) RewriteStrings(rewrite func(path []string, before, text string) string) {
	var walk func(node Node, path []string, before string)
	walk = func(node Node, path []string, before string) {
		if node.IsString() {
			if text := rewrite(path, before, node.Text()); text != node.Text() {
				node.value.Value = hujson.String(text)
			}
		}
		for key, member := range node.Members() {
			walk(member, append(slices.Clip(path), key), "")
		}
		before = ""
		for _, item := range node.Items() {
			text := item.Text()
			walk(item, path, before)
			before = text
		}
	}
	walk(d.Get(), nil, "")
}

// Equal reports whether two values mean the same, however they are written.
func (n Node) Equal(other Node) bool {
	var a, b any
	return n.Decode(&a) == nil && other.Decode(&b) == nil && reflect.DeepEqual(a, b)
}

// RewriteComments replaces each comment's text, line by line, with what rewrite returns for it.
func (d *Doc) RewriteComments(rewrite func(line string) string) {
	for v := range d.root.All() {
		extras := []*hujson.Extra{&v.BeforeExtra, &v.AfterExtra}
		if _, literal := v.Value.(hujson.Literal); !literal {
			extras = append(extras, tail(v))
		}
		for _, extra := range extras {
			if bytes.ContainsRune(*extra, '/') {
				lines := strings.Split(string(*extra), "\n")
				for i, line := range lines {
					lines[i] = rewrite(line)
				}
				*extra = hujson.Extra(strings.Join(lines, "\n"))
			}
		}
	}
}
