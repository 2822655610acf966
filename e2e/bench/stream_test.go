package bench

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
)

// delays follows a tab, calls ready once it does, and returns how many milliseconds each stamped chunk took to arrive.
func delays(b *testing.B, client *api.Client, tab string, chunks int, ready func()) []float64 {
	ctx, cancel := context.WithTimeout(b.Context(), world.Patience)
	defer cancel()
	seen := map[string]float64{}
	ready = sync.OnceFunc(ready)
	defer ready()
	for event, err := range client.Events(ctx, api.Subscription{Tab: tab}) {
		now := time.Now()
		if ready(); err != nil {
			b.Error(err)
			break
		}
		for word := range strings.FieldsSeq(newText(event)) {
			name, stamp, _ := strings.Cut(word, "@")
			if sent, err := strconv.ParseInt(stamp, 10, 64); err == nil && seen[name] == 0 {
				seen[name] = milliseconds(now.Sub(time.UnixMicro(sent)))
			}
		}
		if len(seen) == chunks {
			break
		}
	}
	return slices.Collect(maps.Values(seen))
}

func newText(event api.Event) (text string) {
	if event.Changes != nil {
		for _, item := range event.Changes.Items {
			text += item.Text + " "
		}
		for _, addition := range event.Changes.Appends {
			text += addition.Text
		}
	}
	return text
}

// streamToClients has every tab stream at once. The tabs are dealt out among the clients, so each is followed.
func streamToClients(b *testing.B, tabCount, clientCount int) (samples []float64, peakMiB float64) {
	r, chunks := release(b).Serve(), size(500, 10)
	clients := make([]*api.Client, clientCount)
	for i := range clients {
		clients[i] = r.DesktopAPI()
	}
	tabs, results := make([]*harness.Tab, tabCount), make([][]float64, tabCount)
	var following, finished sync.WaitGroup
	for i := range tabs {
		tabs[i] = r.NewTab("junie")
		tabs[i].Play("say started")
	}
	for i, tab := range tabs {
		following.Add(1)
		finished.Go(func() { results[i] = delays(b, clients[i%clientCount], tab.ID, chunks, following.Done) })
	}
	following.Wait()
	for _, tab := range tabs {
		tab.Post(fmt.Sprintf("stamps %d 50", chunks))
	}
	finished.Wait()
	samples = slices.Concat(results...)
	require.Len(b, samples, tabCount*chunks)
	_, peakMiB = r.Memory()
	return samples, peakMiB
}

func measureStream(b *testing.B) {
	samples, _ := streamToClients(b, 1, 1)
	figures["Stream to the socket, p50"], figures["Stream to the socket, p99"] = percentile(samples, 50), percentile(samples, 99)
}

func measureCrowd(b *testing.B) {
	samples, memory := streamToClients(b, size(50, 5), 5)
	figures["50 tabs to 5 clients, p99"], figures["50 tabs to 5 clients, memory"] = percentile(samples, 99), memory
}
