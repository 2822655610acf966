package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness/world"
)

// pageFigure is what a browser benchmark prints.
type pageFigure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	// Heap is the page's script memory in MiB.
	Heap float64 `json:"heap"`
}

// inBrowser runs the benchmarks of one file whose titles match. It gives them facts, and hands over each figure as it comes.
func inBrowser(b *testing.B, file, titles string, facts map[string]string, each func(pageFigure)) {
	cmd := exec.Command("node_modules/.bin/playwright", "test", "--config", "e2e/bench", file, "--grep", titles)
	cmd.Dir, cmd.Env = world.Repo(), append(os.Environ(), fmt.Sprint("BENCH_SMALL=", *small), fmt.Sprint("BENCH_SEED=", *seed))
	for name, value := range facts {
		cmd.Env = append(cmd.Env, "BENCH_"+name+"="+value)
	}
	stdout, err := cmd.StdoutPipe()
	require.NoError(b, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(b, cmd.Start())
	var output strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(stdout, &output)); lines.Scan(); {
		if _, encoded, found := strings.Cut(lines.Text(), "figure: "); found {
			var figure pageFigure
			require.NoError(b, json.Unmarshal([]byte(encoded), &figure))
			each(figure)
		}
	}
	require.NoError(b, cmd.Wait(), "%s", &output)
}

func measurePage(b *testing.B) {
	require.NoError(b, world.BuildProgram("holdworld", "./e2e/harness/holdworld"))
	inBrowser(b, "page.bench.ts", ".", nil, func(figure pageFigure) { figures[figure.Name] = figure.Value })
}
