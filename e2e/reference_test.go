package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/settings"
)

const tableMark = "<!-- Below here is generated: make reference -->\n"

// checkGenerated holds the generated end of a page against what the program says now, or rewrites it.
func checkGenerated(t *testing.T, page string, rows []string) {
	t.Helper()
	path := filepath.Join(world.Repo(), "docs", page)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	written, _, marked := strings.Cut(string(text), tableMark)
	require.True(t, marked)
	want := written + tableMark + "\n" + strings.Join(rows, "\n") + "\n"
	if os.Getenv("REINS_WRITE_DOCS") != "" {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		return
	}
	require.Equal(t, want, string(text), "docs/%s is stale: run make reference", page)
}

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

var (
	subcommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +(.+)$`)
	usageLine  = regexp.MustCompile(`Usage:\n  (.+)`)
	flagName   = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)
)

// commandRows walks the help of a command and of all those below it.
func commandRows(r *harness.Reins, summary string, path ...string) (rows []string) {
	help := r.Run(append(slices.Clone(path), "--help")...)
	usage := strings.TrimSuffix(usageLine.FindStringSubmatch(help)[1], " [flags]")
	_, listed, isGroup := strings.Cut(help, "Available Commands:\n")
	// A group is listed only if it also does something itself.
	if !isGroup || path == nil || strings.Contains(help, " --json ") {
		var flags []string
		for _, flag := range flagName.FindAllStringSubmatch(help, -1) {
			if flag[1] != "--help" {
				flags = append(flags, "`"+flag[1]+"`")
			}
		}
		rows = append(rows, row("`"+usage+"`", summary, strings.Join(flags, " ")))
	}
	listed, _, _ = strings.Cut(listed, "\n\n")
	for _, child := range subcommand.FindAllStringSubmatch(listed, -1) {
		if child[1] != "help" && child[1] != "completion" {
			rows = append(rows, commandRows(r, child[2], append(slices.Clone(path), child[1])...)...)
		}
	}
	return rows
}

func TestTheReferenceListsEveryCommand(t *testing.T) {
	t.Parallel()
	checkGenerated(t, "commands.md", append([]string{"| Command | Does | Flags |", "|---|---|---|"}, commandRows(harness.New(t), "Run with a tray icon")...))
}

func TestTheReferenceListsEverySetting(t *testing.T) {
	t.Parallel()
	rows := []string{"| Setting | Default | Values | Meaning |", "|---|---|---|---|"}
	for _, setting := range harness.JSON[[]settings.Setting](harness.Start(t), "config", "list") {
		rows = append(rows, row("`"+setting.Key+"`", setting.Default, strings.Join(setting.Choices, ", "), setting.Help))
	}
	checkGenerated(t, "settings.md", rows)
}

func TestTheReferenceListsEveryRoute(t *testing.T) {
	t.Parallel()
	rows := []string{"| Route | Does |", "|---|---|"}
	paths := gjson.Get(harness.New(t).Run("openapi"), "paths").Map()
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		for method, operation := range paths[path].ForEach {
			rows = append(rows, row(fmt.Sprintf("`%s %s`", strings.ToUpper(method.Str), path), operation.Get("summary").Str))
		}
	}
	checkGenerated(t, "api.md", rows)
}
