package codex

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/internal/transcript"
)

func TestEachCommandGathersItsOwnOutput(t *testing.T) {
	d := New().Dialect(nil)
	prints := func(item *transcript.Item, text string) string {
		d.Tool(item, gjson.Parse(`{"_meta":{"terminal_output_delta":{"data":"`+text+`"}}}`))
		return item.Output
	}
	a, b := &transcript.Item{ID: "a", Status: transcript.Running}, &transcript.Item{ID: "b", Status: transcript.Running}
	first := prints(a, "1")
	require.Equal(t, "x", prints(b, "x"))
	require.Equal(t, "12", prints(a, "2"))
	require.Equal(t, "1", first)

	a.Output = "replaced "
	require.Equal(t, "replaced 3", prints(a, "3"))
	b.Status = transcript.Done
	require.Equal(t, "xy", prints(b, "y"))
}
