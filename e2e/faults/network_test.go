package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/home"
	"reins/internal/transcript"
)

// silenceLimit is when a client of the bad proxy gives up on a connection.
const silenceLimit = 150 * time.Millisecond

// badProxy passes each connection a random number of reply bytes, then cuts or stalls it. Some it drops at once.
func badProxy(t *testing.T, r *harness.Reins, random *rand.Rand) *api.Client {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, r.Data, random.IntN(10), random.Int64N(1<<(8+random.IntN(10))))
		}
	}()
	return &api.Client{HTTP: &http.Client{Transport: &http.Transport{}}, Base: "http://" + listener.Addr().String()}
}

func relay(client net.Conn, dataDir string, fate int, allowance int64) {
	defer client.Close()
	server, err := home.Dial(context.Background(), dataDir)
	if err != nil {
		return
	}
	defer server.Close()
	if fate == 0 {
		return
	}
	go func() {
		if _, _ = io.CopyN(client, server, allowance); fate > 2 {
			_ = client.Close()
		}
	}()
	_, _ = io.Copy(server, client)
}

// follow reads one connection until it breaks or falls silent, and reports whether any event got through.
func follow(t *testing.T, client *api.Client, m *mirror) (heard bool) {
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	silence := time.AfterFunc(silenceLimit, hangUp)
	for event, err := range client.Events(ctx, m.Subscription) {
		if err != nil {
			break
		}
		silence.Reset(silenceLimit)
		heard = assert.NoError(t, m.apply(event))
	}
	return heard
}

// sendUntilAcknowledged retries as a phone's outbox does.
func sendUntilAcknowledged(t *testing.T, client *api.Client, tab string, message api.Message) {
	harness.Until(t, "the message is acknowledged", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := api.Call[transcript.Item](ctx, client, http.MethodPost, api.TabPath(tab, "messages"), message)
		problem, refused := errors.AsType[*api.Problem](err)
		require.False(t, refused, "%v", problem)
		return err == nil
	})
}

func TestClientsBehindABadNetworkEndWithTheServersTranscript(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	var reconnects atomic.Int64
	var finished atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer finished.Store(true)
	mirrors := make([]*mirror, 3)
	for i := range mirrors {
		mirrors[i] = &mirror{Subscription: api.Subscription{Tab: tab.ID}}
		client := badProxy(t, r, random(i))
		clients.Go(func() {
			for !finished.Load() {
				if follow(t, client, mirrors[i]) {
					reconnects.Add(1)
				}
			}
		})
	}

	sender, choose := badProxy(t, r, random(3)), random(4)
	work := []string{"stream 200 2000", "run seq 2000", "items 40", "think hm\nwrite a.txt text", "flood 5 9000"}
	var sent []string
	for i := 0; reconnects.Load() < scaled[int64](150, 1000) || i < 5; i++ {
		last := fmt.Sprint("say end ", i)
		message := api.Message{ID: fmt.Sprint("m", i), Text: "wait-for go" + fmt.Sprint(i) + "\n" + work[choose.IntN(len(work))] + "\n" + last}
		sendUntilAcknowledged(t, sender, tab.ID, message)
		sent = append(sent, last)
		require.NoError(t, r.API().Do(t.Context(), http.MethodDelete, api.TabPath(tab.ID, "messages", tab.Post("say taken back")), nil))
		r.Write(fmt.Sprint("go", i), "")
		require.False(t, tab.WaitTurn(message.ID).Failed)
		if i%4 == 3 && choose.IntN(2) == 0 {
			r.Restart()
		}
	}
	finished.Store(true)
	clients.Wait()
	require.Equal(t, sent, prompts(r))

	var want []transcript.Item
	for page := range pages(t, r.API(), tab.ID, 0) {
		want = slices.Concat(page.Items, want)
	}
	require.True(t, strings.HasPrefix(want[len(want)-1].Text, "end "))
	for _, m := range mirrors {
		// The network has healed: one good connection must be enough.
		for event, err := range r.API().Events(t.Context(), m.Subscription) {
			require.NoError(t, err)
			require.NoError(t, m.apply(event))
			break
		}
		require.Equal(t, want, m.whole(t, r.API()))
	}
}
