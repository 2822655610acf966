package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness/world"
)

// measurePage runs page.bench.ts, and reads the figures that it prints.
func measurePage(b *testing.B) {
	cmd := exec.Command(filepath.Join(world.Repo(), "e2e/browser/run"), "--config", "e2e/bench")
	cmd.Env = append(os.Environ(), fmt.Sprint("BENCH_SMALL=", *small), fmt.Sprint("BENCH_SEED=", *seed))
	output, err := cmd.CombinedOutput()
	for _, match := range regexp.MustCompile(`figure: (.+) = (\S+)`).FindAllStringSubmatch(string(output), -1) {
		figure, err := strconv.ParseFloat(match[2], 64)
		require.NoError(b, err)
		figures[match[1]] = figure
	}
	require.NoError(b, err, "%s", output)
}
