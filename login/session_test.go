package login

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/internal/secret"
	"reins/internal/transcript"
)

func TestAKeyInPiecesIsMaskedAndOtherTextKeepsItsOrder(t *testing.T) {
	const key = "sk-0123456789abcdefghij"
	var got []string
	w := &watched{secrets: &secret.Masker{}, emit: func(event agents.Event) {
		switch e := event.(type) {
		case agents.Chunk:
			got = append(got, e.Text)
		case agents.Shown:
			got = append(got, "tool: "+e.Item.Output)
		}
	}}
	w.secrets.Add(key)
	tool := func(status transcript.Status, output string) agents.Event {
		return agents.Shown{Item: transcript.Item{Status: status, Output: output}}
	}
	for _, event := range []agents.Event{
		agents.Chunk{Text: "is " + key[:9]}, agents.Context{}, agents.Chunk{Text: key[9:] + " yes"},
		tool(transcript.Running, "a "+key[:9]), tool(transcript.Done, "a "+key+" s"),
		agents.Chunk{Text: key[:20]}, agents.Exited{},
	} {
		w.pass(event)
	}
	require.Equal(t, []string{"is ", secret.Masked + " ye", "s", "tool: a ", "tool: a " + secret.Masked + " s", secret.Masked}, got)
}
