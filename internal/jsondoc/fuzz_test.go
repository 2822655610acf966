package jsondoc_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/jsondoc"
)

// A file that can be read can still be read after an edit, and says what the edit made it say.
func FuzzEdit(f *testing.F) {
	f.Add([]byte("\uFEFF{\r\n\t\"a\": {\"b\": [1, 2,], /* c */ },\r\n\t\"d\": null // e\r\n}\r\n"))
	f.Add([]byte(`{"a":{"b":[]},"a":1}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		doc, err := jsondoc.Parse("file.json", text)
		if err != nil || doc.Append("new", "a", "b") != nil {
			return
		}
		doc.Remove("d")
		again, err := jsondoc.Parse("file.json", doc.Bytes())
		require.NoError(t, err, "%s", doc.Bytes())
		require.True(t, doc.Get("a").Equal(again.Get("a")))
		require.Equal(t, doc.Bytes(), again.Bytes())
	})
}
