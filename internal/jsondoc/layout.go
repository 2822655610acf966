package jsondoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// content is a value on its way into a Doc.
type content struct {
	Node
	verbatim bool
}

func encode(path string, value any) (content, error) {
	text, verbatim := value.(Raw)
	if !verbatim {
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return content{}, err
		}
		text = out.Bytes()
	}
	parsed, err := hujson.Parse(text)
	return content{Node{&Doc{Path: path, source: text}, &parsed}, verbatim}, err
}

// insert adds a last slot to the container at path, laid out like its neighbour.
func (d *Doc) insert(path []string, key string, fresh content) {
	container := d.Get(path...).value
	end, siblings := tail(container), slots(container)
	compact, indent := d.compact(), d.indentOf(path)+d.unit()
	inline, gap := compact, " "
	var like *hujson.Value
	var comma hujson.Extra
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		like = last.value
		if last.value.AfterExtra != nil {
			comma = hujson.Extra{} // the file ends its lists with a comma
		}
		if last.name != nil && len(like.BeforeExtra) == 0 {
			gap = ""
		}
		if _, own, ok := cutLastLine(*last.lead()); ok {
			indent = blanks(own)
			inline = len(slots(like)) > 0 && oneLine(like) && like.Value.Kind() == fresh.kind()
		} else {
			inline, compact = true, true
		}
	}

	lead := hujson.Extra(gap)
	if !compact {
		comments, closing, ok := cutLastLine(*end)
		if !ok {
			comments, closing = bytes.TrimRight(*end, " \t"), []byte(d.indentOf(path))
		}
		lead, *end = slices.Concat(comments, []byte(d.newline+indent)), slices.Concat([]byte(d.newline), closing)
	} else if len(siblings) == 0 {
		lead = nil
	}

	value := hujson.Value{Value: d.render(fresh, indent, inline, like), AfterExtra: comma}
	switch c := container.Value.(type) {
	case *hujson.Object:
		value.BeforeExtra = hujson.Extra(gap)
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(key)}, Value: value})
	case *hujson.Array:
		value.BeforeExtra = lead
		c.Elements = append(c.Elements, value)
	}
}

// closeGap joins the space around slot i, which is about to go. Comments above it stay.
func closeGap(container *hujson.Value, i int) {
	all := slots(container)
	lead, next, last := *all[i].lead(), tail(container), i == len(all)-1
	switch {
	case !last:
		next = all[i+1].lead()
	case i > 0 && all[i].value.AfterExtra == nil:
		// Space left after the new last value would be written with a comma.
		lead, all[i-1].value.AfterExtra = slices.Concat(all[i-1].value.AfterExtra, lead), nil
	case i > 0 && all[i-1].value.AfterExtra == nil:
		all[i-1].value.AfterExtra = hujson.Extra{} // the list ended with a comma, and still does
	}
	above, _, ownLine := cutLastLine(lead)
	lineEnd := bytes.IndexAny(*next, "\r\n")
	switch {
	case bytes.Contains(*next, []byte("/*")):
		*next = slices.Concat(lead, *next)
	case ownLine && lineEnd >= 0:
		*next = slices.Concat(above, (*next)[lineEnd:])
	case lineEnd < 0 && (!last || len(bytes.TrimSpace(lead)) > 0):
		*next = lead
	}
	if len(all) == 1 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
}

// render lays out fresh over several lines, or on one with the padding of like.
func (d *Doc) render(fresh content, indent string, inline bool, like *hujson.Value) hujson.ValueTrimmed {
	value := fresh.value.Clone()
	if fresh.verbatim {
		return value.Value
	}
	padded := len(slots(like)) > 0 && string(*slots(like)[0].lead()) == " "
	var arrange func(v *hujson.Value, indent string)
	arrange = func(v *hujson.Value, indent string) {
		first, later, end := d.newline+indent+d.unit(), d.newline+indent+d.unit(), d.newline+indent
		if inline {
			first, later, end = "", " ", ""
			if padded && v.Value.Kind() == like.Value.Kind() {
				first, end = " ", " "
			}
		}
		for _, s := range slots(v) {
			s.value.BeforeExtra = hujson.Extra(" ")
			*s.lead(), *tail(v), first = hujson.Extra(first), hujson.Extra(end), later
			arrange(s.value, indent+d.unit())
		}
	}
	arrange(&value, indent)
	return value.Value
}

// compact reports whether the whole file is written on one line.
func (d *Doc) compact() bool {
	all := slots(&d.root)
	return len(all) > 0 && !bytes.ContainsRune(*all[0].lead(), '\n') && oneLine(&d.root)
}

// unit is one level of the file's indentation.
func (d *Doc) unit() string {
	for _, s := range slots(&d.root) {
		if _, own, ok := cutLastLine(*s.lead()); ok {
			return blanks(own)
		}
	}
	return "  "
}

// indentOf is the indentation of the line on which the value at path begins.
func (d *Doc) indentOf(path []string) string {
	indent, node := "", d.Get()
	for _, step := range path {
		if _, own, ok := cutLastLine(*slots(node.value)[node.index(step)].lead()); ok {
			indent = blanks(own)
		}
		node = node.Get(step)
	}
	return indent
}

// tail is the space and comments before a container's closing bracket.
func tail(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

func oneLine(v *hujson.Value) bool {
	return !bytes.ContainsRune(hujson.Value{Value: v.Value}.Pack(), '\n')
}

// cutLastLine splits extra at its last line end, unless that is inside a block comment.
func cutLastLine(extra []byte) (above, last []byte, ok bool) {
	i := bytes.LastIndexByte(extra, '\n')
	if i < 0 || bytes.Contains(extra[i:], []byte("*/")) {
		return nil, nil, false
	}
	return bytes.TrimSuffix(extra[:i], []byte("\r")), extra[i+1:], true
}

func blanks(line []byte) string {
	return strings.TrimSuffix(string(line), strings.TrimLeft(string(line), " \t"))
}
