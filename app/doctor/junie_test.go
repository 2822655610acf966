package doctor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/proc"
)

func TestAReportKeepsFramesButNoSecrets(t *testing.T) {
	t.Setenv("HOME", "/home/someone")
	t.Setenv("USERPROFILE", "/home/someone")
	scrub := scrubber(proc.Env{"DB_PASSWORD=correct horse", "LANG=en_GB.UTF-8"}, strings.NewReplacer("saved key", "").Replace)
	scrubbed := scrub(`{"text":"saved key, correct horse, sk-abcdefghijklmnop, someone@example.com, /home/someone/x","inputTokens":12,"lang":"en_GB.UTF-8"}`)
	for _, private := range []string{"saved key", "horse", "abcdef", "someone"} {
		require.NotContains(t, scrubbed, private)
	}
	require.Contains(t, scrubbed, `~/x","inputTokens":12,"lang":"en_GB.UTF-8"}`)
}
