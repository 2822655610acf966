package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/project/secret"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://app:p@ss@db/x":                       "postgres://app:*@db/x",
		"https://h.example/mcp?a=1&apiKey=abc&b=2":       "https://h.example/mcp?a=1&apiKey=*&b=2",
		"https://h.example:8443/mcp?token=abc":           "https://h.example:8443/mcp?token=*",
		"https://h.example/s/a1b2c3d4e5f6a7b8c9d0e1f2/x": "https://h.example/s/*/x",
		"run --api-key hunter2 --port 80":                "run --api-key * --port 80",
		`DB_PASSWORD="a b" run`:                          "DB_PASSWORD=* run",
		"Authorization: Bearer abc.def":                  "Authorization: *",
		"--env=GITHUB_TOKEN=abc":                         "--env=GITHUB_TOKEN=*",
		"use ghp_abcdefghijklmnop":                       "use *",
	} {
		require.Equal(t, strings.ReplaceAll(want, "*", secret.Mask), secret.Text(text))
	}
	for _, text := range []string{
		"npx -y @scope/server-filesystem@1.2.3 /home/me/keys",
		"php artisan boost:mcp",
		"/nix/store/a1b2c3d4e5f6a7b8c9d0e1f2a1b2c3d4-node/bin/node",
		`TOKEN="$(gh auth token)" run`,
		"run --key-file /etc/a.pem --max-tokens 4096 --author me --monkey=yes",
		"docker run -e GITHUB_TOKEN image@sha256:a1b2c3d4e5f6a7b8c9d0e1f2a1b2c3d4",
		`curl --token "$TOKEN" https://h.example/mcp`,
	} {
		require.Equal(t, text, secret.Text(text))
	}
}

func TestIs(t *testing.T) {
	require.True(t, secret.Is("API_KEY", "hunter2"))
	require.True(t, secret.Is("DATABASE_URL", "postgres://app:pw@db/x"))
	require.False(t, secret.Is("LOG_LEVEL", "debug"))
	require.False(t, secret.Is("USE_AUTH", "true"))
	require.False(t, secret.Is("PYTHONPATH", "src"))
}
