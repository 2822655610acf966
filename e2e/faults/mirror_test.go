package faults

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
	"reins/internal/transcript"
)

type sizedPage struct {
	transcript.Page
	bytes int
}

// pages walks a transcript backward from a position, or from its end.
func pages(t *testing.T, client *api.Client, tab string, before int64) iter.Seq[sizedPage] {
	return func(yield func(sizedPage) bool) {
		for {
			body, err := client.Open(t.Context(), http.MethodGet, fmt.Sprintf("/api/conversations/%s/items?before=%d", tab, before), nil)
			require.NoError(t, err)
			data, err := io.ReadAll(body)
			require.NoError(t, err)
			require.NoError(t, body.Close())
			page := sizedPage{bytes: len(data)}
			require.NoError(t, json.Unmarshal(data, &page.Page))
			if before = page.Before; !yield(page) || before == 0 {
				return
			}
		}
	}
}

// mirror is a client's copy of one transcript, kept by the rules that the API documents.
type mirror struct {
	api.Subscription
	items  map[string]transcript.Item
	before int64
}

func (m *mirror) apply(event api.Event) error {
	if event.Epoch != "" && event.Epoch != m.Epoch {
		m.Epoch, m.Rev, m.TabsRev = event.Epoch, 0, 0
	}
	m.TabsRev = cmp.Or(event.TabsRev, m.TabsRev)
	changes := event.Changes
	if changes == nil {
		return nil
	}
	if changes.Reset {
		m.items, m.before = map[string]transcript.Item{}, changes.Before
	}
	for _, item := range changes.Items {
		m.items[item.ID] = item
	}
	for _, addition := range changes.Appends {
		item, held := m.items[addition.ID]
		if !held {
			return fmt.Errorf("text was appended to %s, which this client was never sent", addition.ID)
		}
		item.Text += addition.Text
		m.items[item.ID] = item
	}
	for _, id := range changes.Removed {
		delete(m.items, id)
	}
	m.Rev = changes.Rev
	return nil
}

// whole is what the client shows once it has scrolled to the top.
func (m *mirror) whole(t *testing.T, client *api.Client) []transcript.Item {
	items := maps.Clone(m.items)
	if m.before != 0 {
		for page := range pages(t, client, m.Tab, m.before) {
			for _, item := range page.Items {
				if _, held := items[item.ID]; !held {
					items[item.ID] = item
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(items), func(a, b transcript.Item) int { return cmp.Compare(a.Seq, b.Seq) })
}

// awaitEvent follows a tab until an event holds, for when `tab show` would be too large or would need the disk.
func awaitEvent(t *testing.T, r *harness.Reins, tab *harness.Tab, holds func(api.Event) bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), world.Patience)
	defer cancel()
	for event, err := range r.API().Events(ctx, api.Subscription{Tab: tab.ID}) {
		require.NoError(t, err)
		if holds(event) {
			return
		}
	}
	require.Fail(t, "the stream ended")
}
