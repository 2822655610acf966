package servers_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/project/projecttest"
	"reins/project/servers"
)

func probe(t *testing.T, definition api.ServerDefinition, then ...string) (api.ServerTest, error) {
	t.Helper()
	f := projecttest.New(t, nil)
	for _, action := range append([]string{"add"}, then...) {
		f.Apply(servers.Edit(f.Setup(), change(action, "s", definition)))
	}
	return servers.Test(t.Context(), f.Setup(), projecttest.Supervisor(t), api.ServerRef{Name: "s"})
}

var reader = api.ServerTest{Server: "reader 1.0", Tools: []api.ServerTool{{Name: "read", Description: "Reads a file"}}}

func TestALocalServerListsItsTools(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	definition := api.ServerDefinition{Command: self, Args: []string{projecttest.ServeArg, "file"}}
	result, err := probe(t, definition)
	require.NoError(t, err)
	require.Equal(t, reader, result)

	_, err = probe(t, definition, "disable")
	require.ErrorContains(t, err, "is off")
}

func TestAFailingServerSaysWhyWithoutItsSecrets(t *testing.T) {
	_, err := probe(t, api.ServerDefinition{Command: "sh", Args: []string{"-c", "echo refused $DB >&2"}, Env: map[string]string{"DB": "hunter2"}})
	require.ErrorContains(t, err, "refused •")
	_, err = probe(t, api.ServerDefinition{Command: "sleep", Args: []string{"600"}, Timeout: 1000})
	require.ErrorContains(t, err, "did not answer within 1s")
	_, err = probe(t, api.ServerDefinition{Command: "sh", Args: []string{"-c", "read -r request"}})
	require.ErrorContains(t, err, "ended without an answer")
	_, err = probe(t, api.ServerDefinition{Command: "sh", Args: []string{"-c", "read -r request; echo Starting; cat"}})
	require.ErrorContains(t, err, "must log to stderr")
	_, err = probe(t, api.ServerDefinition{Command: "no-such-program"})
	require.ErrorContains(t, err, "no-such-program")
}

func TestRemoteServers(t *testing.T) {
	server := func(*http.Request) *mcp.Server { return projecttest.Server("") }
	for name, handler := range map[string]http.Handler{"streamable": mcp.NewStreamableHTTPHandler(server, nil), "sse": mcp.NewSSEHandler(server, nil)} {
		t.Run(name, func(t *testing.T) {
			remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "Bearer hunter2" {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				handler.ServeHTTP(w, r)
			}))
			defer remote.Close()
			headers := map[string]string{"Authorization": "Bearer hunter2"}
			result, err := probe(t, api.ServerDefinition{URL: remote.URL, Headers: headers})
			require.NoError(t, err)
			require.Equal(t, reader, result)

			_, err = probe(t, api.ServerDefinition{URL: remote.URL})
			require.ErrorContains(t, err, "type /mcp, pick the server and choose Authorize")

			redirect := httptest.NewServer(http.RedirectHandler(remote.URL, http.StatusTemporaryRedirect))
			defer redirect.Close()
			_, err = probe(t, api.ServerDefinition{URL: redirect.URL, Headers: headers})
			require.ErrorContains(t, err, "wants authorization", "headers must not follow a redirect to another origin")
		})
	}
}

func TestAServerThatMustBeInitializedFirst(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	const strict = `read -r first; case $first in *'"initialize"'*) { printf '%s\n' "$first"; cat; } | "$@";; esac`
	result, err := probe(t, api.ServerDefinition{Command: "sh", Args: []string{"-c", strict, "sh", self, projecttest.ServeArg, "file"}})
	require.NoError(t, err)
	require.Equal(t, reader, result)
}
