package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// mayImport lists what each top folder may import, besides itself and internal.
var mayImport = map[string][]string{
	"":         {"app"},
	"app":      {"agents", "assets", "history", "login", "project", "server", "tabs", "team", "updater"},
	"server":   {"agents", "assets", "history", "login", "project", "tabs", "team", "updater"},
	"tabs":     {"agents"},
	"login":    {"agents"},
	"updater":  {"agents"},
	"history":  {"agents", "project"},
	"project":  {"agents"},
	"team":     {"agents", "project"},
	"agents":   {},
	"assets":   {},
	"internal": {},
}

func TestImportsGoOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	require.NoError(t, err)
	top := func(path string) string { return strings.Split(path+"//", "/")[1] }
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		from := words[0]
		if top(from) == "e2e" {
			continue
		}
		require.Contains(t, mayImport, top(from), "a new top folder needs a rule")
		for _, to := range words[1:] {
			if strings.HasPrefix(to, "fyne.io/fyne") {
				require.Equal(t, "reins/app/window", from, "only the windows may use Fyne")
			}
			if !strings.HasPrefix(to, "reins/") || top(to) == top(from) || top(to) == "internal" || from == "reins/internal/api" && to == "reins/agents" {
				continue
			}
			require.True(t, slices.Contains(mayImport[top(from)], top(to)), "%s must not import %s", from, to)
			if top(from) == "tabs" && top(to) == "agents" {
				require.Equal(t, "reins/agents", to, "tabs see abilities, never one agent's quirks")
			}
		}
	}
}
