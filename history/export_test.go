package history_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
)

func TestAnExportRunsAndFetchesNothing(t *testing.T) {
	w := newWorld(t)
	const sound = "**Done**\n```go\nx\n```"
	risky := []string{"<img src=x onerror=alert(1)>", "![chart](http://example.com/leak)", "[a](JavaScript:alert(1))", "cut off\n```go", "````\n```"}
	log := filestest.NewLog().Turn("sound", "ask", sound)
	for i, reply := range risky {
		log.Turn(strconv.Itoa(i), "ask", reply)
	}
	w.session("s", log)
	w.importAll()
	detail := w.detail("s")
	detail.Title = "<script>\n![a](b)"
	var text strings.Builder
	require.NoError(t, w.WriteMarkdown(t.Context(), &text, detail))
	require.True(t, strings.HasPrefix(text.String(), `# \<script> !\[a](b)`+"\n"))
	require.Contains(t, text.String(), "## Reply\n\n"+sound+"\n")
	for _, reply := range risky {
		require.Contains(t, text.String(), "```markdown\n"+reply+"\n```")
	}
}
