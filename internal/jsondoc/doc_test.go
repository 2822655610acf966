package jsondoc_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/jsondoc"
	"reins/internal/seeded"
)

func TestEditsChangeOnlyTheirOwnLines(t *testing.T) {
	set := func(value any, path ...string) func(*jsondoc.Doc) error {
		return func(d *jsondoc.Doc) error { return d.Set(value, path...) }
	}
	add := func(value any, path ...string) func(*jsondoc.Doc) error {
		return func(d *jsondoc.Doc) error { return d.Append(value, path...) }
	}
	remove := func(path ...string) func(*jsondoc.Doc) error {
		return func(d *jsondoc.Doc) error { d.Remove(path...); return nil }
	}
	for name, c := range map[string]struct {
		before string
		edit   func(*jsondoc.Doc) error
		after  string
	}{
		"empty file":     {"", set("<&>", "a", "b"), "{\n  \"a\": {\n    \"b\": \"<&>\"\n  }\n}\n"},
		"tabs":           {"{\n\t\"z\": 1\n}", set([]int{2}, "a"), "{\n\t\"z\": 1,\n\t\"a\": [\n\t\t2\n\t]\n}"},
		"BOM and CRLF":   {"\uFEFF{\r\n  \"z\": 1\r\n}\r\n", set([]int{2}, "a"), "\uFEFF{\r\n  \"z\": 1,\r\n  \"a\": [\r\n    2\r\n  ]\r\n}\r\n"},
		"one line":       {`{"z":1}`, set(2, "a"), `{"z":1,"a":2}`},
		"comment":        {"{\n  \"z\": 1 // why\n}", set(2, "a"), "{\n  \"z\": 1, // why\n  \"a\": 2\n}"},
		"trailing comma": {"{\n  \"z\": 1,\n}", set(2, "a"), "{\n  \"z\": 1,\n  \"a\": 2,\n}"},
		"null parent":    {"{\n  \"a\": null\n}", set(1, "a", "b"), "{\n  \"a\": {\n    \"b\": 1\n  }\n}"},
		"equal value":    {`{"a": [ 1.0 ]}`, set([]int{1}, "a"), `{"a": [ 1.0 ]}`},
		"object merges":  {"{\"a\": {\n  \"z\": 1, // z\n  \"y\": 2\n}}", set(map[string]int{"y": 3, "z": 1}, "a"), "{\"a\": {\n  \"z\": 1, // z\n  \"y\": 3\n}}"},
		"like neighbour": {"{\"r\": [\n  { \"a\": 1 }\n]}", add(map[string]int{"b": 2}, "r"), "{\"r\": [\n  { \"a\": 1 },\n  { \"b\": 2 }\n]}"},
		"inline array":   {"{\n  \"r\": [\"a\"]\n}", add("b", "r"), "{\n  \"r\": [\"a\", \"b\"]\n}"},
		"remove last":    {"{\n  \"a\": 1, // a\n  \"b\": 2 // b\n}", remove("b"), "{\n  \"a\": 1 // a\n}"},
		"remove first":   {`{"r": [1, 2]}`, remove("r", "0"), `{"r": [2]}`},
		"remove only":    {"{\n  \"a\": 1\n}\n", remove("a"), "{}\n"},
		"remove repeats": {`{"a": 1, "b": 2, "a": 3}`, remove("a"), `{"b": 2}`},
		"move":           {`{"r": [1, 2, 3]}`, func(d *jsondoc.Doc) error { d.Move(2, 0, "r"); return nil }, `{"r": [3, 1, 2]}`},
		"prune":          {`{"k": 1, "a": {"b": []}}`, func(d *jsondoc.Doc) error { d.Prune("a", "b"); return nil }, `{"k": 1}`},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := jsondoc.Parse("f.json", []byte(c.before))
			require.NoError(t, err)
			require.NoError(t, c.edit(doc))
			require.Equal(t, c.after, string(doc.Bytes()))
		})
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}": "f.json, line 3, column 3",
		"\uFEFF\r\n [1]":               "f.json, line 2, column 2: the file must hold one object",
		`{"key": sk-12345}`:            "line 1, column 9: not a JSON value",
		strings.Repeat("[", 1<<20):     "levels deep",
	} {
		_, err := jsondoc.Parse("f.json", []byte(text))
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "sk-12345")
	}

	doc, err := jsondoc.Parse("f.json", []byte("{\n  \"a\": [ // c\n    7]\n}"))
	require.NoError(t, err)
	require.ErrorContains(t, doc.Get("a").Decode(new([]string)), "f.json, line 3, column 5: a JSON number")
	require.ErrorContains(t, doc.Set(1, "a", "b"), "f.json, line 2, column 8")
}

// Whatever the spacing and comments, edits give the values that a plain slice would hold.
func TestEditsKeepTheFileValid(t *testing.T) {
	space := rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n\t", " // c\n", "/* c */", "\n/* a\nb */ ", " /* a\nb */\n"})
	seeded.Check(t, 500, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.IntRange(0, 9), 0, 4).Draw(t, "items")
		var items []string
		for _, n := range want {
			items = append(items, space.Draw(t, "before")+strconv.Itoa(n)+space.Draw(t, "after"))
		}
		text := `{"r":[` + strings.Join(items, ",") + space.Draw(t, "end") + "]}"
		doc, err := jsondoc.Parse("f.json", []byte(text))
		require.NoError(t, err)
		for range 4 {
			if i := rapid.IntRange(-1, len(want)-1).Draw(t, "index"); i >= 0 {
				require.True(t, doc.Remove("r", strconv.Itoa(i)))
				want = append(want[:i], want[i+1:]...)
			} else {
				require.NoError(t, doc.Append(42, "r"))
				want = append(want, 42)
			}
			saved, err := jsondoc.Parse("f.json", doc.Bytes())
			require.NoError(t, err, string(doc.Bytes()))
			got := []int{}
			require.NoError(t, saved.Get("r").Decode(&got))
			require.Equal(t, append([]int{}, want...), got, string(doc.Bytes()))
			require.True(t, !json.Valid([]byte(text)) || json.Valid(doc.Bytes()), string(doc.Bytes()))
		}
	})
}
