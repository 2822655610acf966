//go:build linux

package faults

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
)

// endless repeats a byte for ever, and counts how much of it was taken.
type endless struct {
	fill  byte
	taken atomic.Int64
}

func (e *endless) Read(b []byte) (int, error) {
	for i := range b {
		b[i] = e.fill
	}
	e.taken.Add(int64(len(b)))
	return len(b), nil
}

// refusalOf sends a request that begins so and never ends. It returns the reply, and how many bytes went out before it.
func refusalOf(t *testing.T, r *harness.Reins, start string, fill byte) (reply string, sent int64) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.URL, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(world.Patience)))
	rest := &endless{fill: fill}
	go func() { _, _ = io.Copy(conn, io.MultiReader(strings.NewReader(start), rest)) }()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // the connection may be reset behind it
	return response.Status + " " + string(body), rest.taken.Load()
}

// With the cap, a limit that was applied only after reading the input would end Reins.
func TestMemoryUnderACapIsEnoughToRefuseEndlessInput(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	r.Env["GOMAXPROCS"] = "2" // each thread's stack counts towards the cap
	r.Serve().Write("endless.sh", "exec cat /dev/zero")
	r.Run("agents", "add", "endless", "--", "sh", r.Path("endless.sh"))
	tab, token := fullTab(r), r.DesktopAPI().Token
	tab.Ask("say before")
	const room = 512 << 20
	limit := uint64(harness.StatusField(r.Proc("status"), "VmData"))<<10 + room
	require.NoError(t, unix.Prlimit(r.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil))

	head := func(path, token string) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n",
			path, strings.TrimPrefix(r.URL, "http://"), token, int64(1)<<40)
	}
	messages := api.TabPath(tab.ID, "messages")
	for name, c := range map[string]struct{ start, refusal string }{
		"headers":           {head(messages, token) + "Long: ", "431"},
		"a stranger's body": {head("/api/pair", "") + "\r\n", "too large"},
		"a body":            {head(messages, token) + "\r\n", "too large"},
		"an upload":         {head(api.TabPath(tab.ID, "attachments")+"?name=a", token) + "\r\n", "25 MiB"},
	} {
		reply, sent := refusalOf(t, r, c.start, 'x')
		require.Contains(t, reply, c.refusal, name)
		require.Less(t, sent, int64(100<<20), name)
	}
	require.Contains(t, r.NewTab("endless").AskFails("hello"), "a line of over 32 MiB")

	deep := strings.Repeat("[", 1<<20)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, r.URL+messages, strings.NewReader(deep))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusBadRequest, response.StatusCode)
	require.Equal(t, "deep", tab.Ask("junk "+deep[:100_000]+"\nsay deep"), "it is not ACP, so it is passed over")
	r.Write(r.JunieHome+"/settings.json", `{"a":`+deep)
	require.Contains(t, fullTab(r).AskFails("say refused"), "levels deep")
	r.Write(r.JunieHome+"/settings.json", `{}`)

	stranger := &api.Client{HTTP: http.DefaultClient, Base: r.URL}
	code := harness.JSON[struct{ Code string }](r, "pair").Code
	for _, try := range []string{"AAAA-AAAA", "BBBB-BBBB", "CCCC-CCCC", "DDDD-DDDD", "EEEE-EEEE", code} {
		require.Error(t, stranger.Do(t.Context(), http.MethodPost, "/api/pair", api.PairRequest{Code: try}), try)
	}
	code = harness.JSON[struct{ Code string }](r, "pair").Code
	require.NoError(t, stranger.Do(t.Context(), http.MethodPost, "/api/pair", api.PairRequest{Code: code}), "a new code works")
	require.Equal(t, "after", tab.Ask("say after"))
}
