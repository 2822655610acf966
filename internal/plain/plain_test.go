package plain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLine(t *testing.T) {
	require.Equal(t, "a [31m b c", Line("a\x1b[31m\n\tb\u202ec\xff ", 20))
	require.Empty(t, Line("\x00", 20))
	require.Equal(t, "桌桌桌", Line("桌桌桌", 3))
	require.Equal(t, "桌桌…", Line(strings.Repeat("桌", 1000), 3))
}
