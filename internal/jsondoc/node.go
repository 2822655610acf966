package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/tailscale/hujson"

	"reins/internal/fault"
)

// Node is one value of a Doc, or the absence of one. An edit of the Doc ends its use.
type Node struct {
	doc   *Doc
	value *hujson.Value
}

// Raw is JSON text that an edit inserts exactly as it is written.
type Raw []byte

// Exists reports whether the value is in the file and is not null.
func (n Node) Exists() bool { return n.value != nil && n.kind() != 'n' }

// IsObject reports whether the value is an object.
func (n Node) IsObject() bool { return n.kind() == '{' }

// IsArray reports whether the value is an array.
func (n Node) IsArray() bool { return n.kind() == '[' }

// IsString reports whether the value is a string.
func (n Node) IsString() bool { return n.kind() == '"' }

func (n Node) kind() hujson.Kind {
	if n.value == nil {
		return 0
	}
	return n.value.Value.Kind()
}

// Text returns the value if it is a string, and "" otherwise.
func (n Node) Text() string {
	if !n.IsString() {
		return ""
	}
	return n.value.Value.(hujson.Literal).String()
}

// Bool returns the value, and whether it is true or false at all.
func (n Node) Bool() (value, ok bool) {
	return n.kind() == 't', n.kind() == 't' || n.kind() == 'f'
}

// Raw returns the value's own text.
func (n Node) Raw() Raw {
	if n.value == nil {
		return nil
	}
	return hujson.Value{Value: n.value.Value}.Pack()
}

// Get descends from n. Of repeated keys the last counts, as in other parsers.
func (n Node) Get(path ...string) Node {
	for _, step := range path {
		next := Node{doc: n.doc}
		if i := n.index(step); i >= 0 {
			next.value = slots(n.value)[i].value
		}
		n = next
	}
	return n
}

func (n Node) index(step string) int {
	all := slots(n.value)
	if n.IsArray() {
		if i, err := strconv.Atoi(step); err == nil && i < len(all) {
			return i
		}
		return -1
	}
	for i, member := range slices.Backward(all) {
		if member.key() == step {
			return i
		}
	}
	return -1
}

// Members yields an object's keys and values in file order.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if !n.IsObject() {
			return
		}
		for _, member := range slots(n.value) {
			if !yield(member.key(), Node{n.doc, member.value}) {
				return
			}
		}
	}
}

// Items returns an array's values.
func (n Node) Items() []Node {
	if !n.IsArray() {
		return nil
	}
	var items []Node
	for _, item := range slots(n.value) {
		items = append(items, Node{n.doc, item.value})
	}
	return items
}

// Decode stores the value in target, which it leaves alone if there is none.
func (n Node) Decode(target any) error {
	if n.value == nil {
		return nil
	}
	// Standardizing keeps every offset, so the decoder's offsets are the file's.
	plain := hujson.Value{Value: n.value.Value}.Clone()
	plain.Standardize()
	err := json.Unmarshal(plain.Pack(), target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := n.doc.place(n.value.StartOffset + max(int(wrong.Offset)-1, 0))
		return fault.Invalid("%s: a JSON %s does not belong here", place, wrong.Value)
	}
	return err
}

// Errorf returns an error for the user that begins with the place of the value.
func (n Node) Errorf(format string, args ...any) error {
	place := n.doc.Path
	if n.value != nil {
		place = n.doc.place(n.value.StartOffset)
	}
	return fault.Invalid("%s: %s", place, fmt.Sprintf(format, args...))
}

// slot is a member of an object or an item of an array.
type slot struct {
	name  *hujson.Value // nil in an array
	value *hujson.Value
}

func (s slot) key() string { return s.name.Value.(hujson.Literal).String() }

// lead is the space and comments in front of the slot.
func (s slot) lead() *hujson.Extra {
	if s.name != nil {
		return &s.name.BeforeExtra
	}
	return &s.value.BeforeExtra
}

func slots(container *hujson.Value) []slot {
	if container == nil {
		return nil
	}
	var all []slot
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			all = append(all, slot{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, slot{value: &c.Elements[i]})
		}
	}
	return all
}
