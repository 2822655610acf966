package shell_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/shell"
)

// A line that is called read-only writes nothing, and stops being so with a removal before it.
func FuzzParse(f *testing.F) {
	for _, line := range []string{
		"ls -la | grep -rn 'a b' --include=*.go . 2>/dev/null", "cd a && git log -p -- b; cat <<X\n$(id)\nX", `find . -name "*.c" -exec rm {} +`,
		"sed -i -e s/a/b/ c; cp -t d e; tee -a f; sort -o g h", `A=1 head -n${B:-3} ~/{a,b} <(x) $'\x41' # c`,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if line, err := shell.Parse(source); err != nil || !line.ReadOnly {
			return
		} else if line.Redirects || len(line.Writes) > 0 {
			t.Fatalf("read-only, yet it writes: %+v", line)
		}
		if line, err := shell.Parse("rm x\n" + source); err == nil {
			require.False(t, line.ReadOnly)
		}
	})
}
