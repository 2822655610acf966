package capability_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/textfile"
	"reins/project/capability"
)

func TestTheManualHoldsTheTable(t *testing.T) {
	for _, page := range []string{"project.md", "project.zh.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		require.NoError(t, err)
		require.Contains(t, textfile.Clean(text), "|---|\n"+capability.Markdown()+"\n", "paste the output of `reins project capabilities` into "+page)
	}
}

func TestANoticeSaysWhereAFeatureWorks(t *testing.T) {
	require.Equal(t, "PreToolUse hook: works in the terminal, in one-shot runs; works in some builds over ACP. Over ACP only in builds from November 2026.",
		capability.Notice(capability.Hook("PreToolUse")))
}
