package harness

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness/world"
	"reins/internal/api"
)

// Post sends a message through the API, which is quicker than starting a command.
func (t *Tab) Post(text string) (id string) {
	t.r.t.Helper()
	message := api.Message{ID: rand.Text(), Text: text, Queue: true}
	require.NoError(t.r.t, t.r.API().Do(context.Background(), http.MethodPost, api.TabPath(t.ID, "messages"), message))
	return message.ID
}

// Play runs a turn and returns the tab. Unlike Ask it fetches no items, so it suits huge turns.
func (t *Tab) Play(text string) api.Tab {
	t.r.t.Helper()
	return t.WaitTurn(t.Post(text))
}

// WaitTurn waits until the turn that a message began has ended.
func (t *Tab) WaitTurn(message string) api.Tab {
	t.r.t.Helper()
	// Hundreds of megabytes can take minutes on a busy machine.
	ctx, cancel := context.WithTimeout(context.Background(), 4*world.Patience)
	defer cancel()
	for event, err := range t.r.API().Events(ctx, api.Subscription{}) {
		require.NoError(t.r.t, err, "waiting for the turn to end")
		ended := func(tab api.Tab) bool { return tab.ID == t.ID && tab.Turn == message && tab.State == api.Idle }
		if i := slices.IndexFunc(event.Tabs, ended); i >= 0 {
			return event.Tabs[i]
		}
	}
	return api.Tab{}
}

// DesktopAPI returns a client on loopback that has signed in as the desktop's browser does.
func (r *Reins) DesktopAPI() *api.Client {
	r.t.Helper()
	client, err := FollowLink(r.t, &http.Client{Transport: &http.Transport{}}, r.Run("open", "--print"))
	require.NoError(r.t, err)
	return client
}

// FollowLink does what the page does with a pairing link.
func FollowLink(t testing.TB, transport *http.Client, link string) (*api.Client, error) {
	base, secret, _ := strings.Cut(link, "/#pair=")
	client := &api.Client{HTTP: transport, Base: base}
	reply, err := api.Call[api.PairReply](t.Context(), client, http.MethodPost, "/api/pair", api.PairRequest{Secret: secret, Name: "Pixel"})
	client.Token = reply.Token
	return client, err
}
