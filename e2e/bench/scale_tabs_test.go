package bench

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
	"reins/internal/transcript"
)

func scaleTabs(s *scaled) {
	const start, list, change, open, swap = "Start-up, 50 tabs", "Tab list, 50 tabs", "A tab's change shows, 50 tabs", "New tab, 50 tabs", "Switching tabs, 50 tabs"
	startWithTray(s.b, s.Reins)
	newTab := func() *harness.Tab {
		request := api.NewTab{Dir: s.Project, TabChange: api.TabChange{Agent: new("junie"), Title: new(s.writer.Words(5)), Trust: true}}
		tab, err := api.Call[api.Tab](s.b.Context(), s.API(), http.MethodPost, "/api/tabs", request)
		require.NoError(s.b, err)
		return s.Tab(tab.ID)
	}
	for range s.count(50) - 2 {
		newTab()
	}
	one, other := newTab(), newTab()
	one.Play(fmt.Sprintf("items 100 %d\nsay The one.", *seed))
	other.Play(fmt.Sprintf("items 100 %d\nsay The other.", *seed+1))

	s.each(5, s.Quit).row(start, "Command", func() { require.True(s.b, answers(s.Serve().URL)) })
	s.each(5, s.Quit).row(start, "Tray", func() { s.Launch("--port", "0"); s.menuShows("(idle)") })
	s.get(list, "/api/tabs", other.ID)
	s.command(list, other.ID, "tab", "list")
	s.row(list, "Tray", func() { s.menuShows("(idle)") })
	s.page("tabs", map[string]string{"ONE": one.ID, "OTHER": other.ID}, map[string]string{"list": list, "change": change, "switch": swap})

	// A tab that works is among those that the menu has room for.
	one.Post("hang")
	s.row(change, "Tray", func() {
		title := fmt.Sprint("Renamed ", s.writer.Int64())
		s.call(http.MethodPatch, api.TabPath(one.ID), api.TabChange{Title: &title}, title)
		s.menuShows(title)
	})
	s.row(open, "API", func() { newTab() })
	s.command(open, "", "tab", "new", "--agent", "junie", "--dir", s.Project)
}

// menuShows reads the tray's menu without a pause until it holds a text.
func (s *scaled) menuShows(text string) {
	for start := time.Now(); ; {
		menu, _ := s.Command(world.Program("panel"), "show").Output()
		if strings.Contains(string(menu), text) {
			return
		}
		require.Less(s.b, time.Since(start), world.Patience, "no %q in %s", text, menu)
	}
}

func scaleTranscript(s *scaled) {
	const (
		open, whole, back = "Opening a tab, 5,000 items", "The whole transcript, 5,000 items", "One more page, 300 items back"
		reply, reread     = "A Markdown reply arrives, 2,000 words", "Opening that reply, 2,000 words"
		typing            = "Key press while a reply streams, p99, after 2,000 words"
	)
	s.Serve()
	long, essays := s.NewTab("junie"), s.NewTab("junie")
	long.Play(fmt.Sprintf("items %d %d\nsay The end.", s.count(5000), *seed))
	s.Restart()

	s.row(open, "API", func() {
		s.firstEvent(api.Subscription{Tab: long.ID}, func(event api.Event) bool { return strings.Contains(newText(event), "The end.") })
	})
	s.each(3, func() {}).get(whole, api.TabPath(long.ID, "transcript"), "The end.")
	s.each(3, func() {}).command(whole, "The end.", "tab", "show", long.ID)
	page, err := api.Call[transcript.Page](s.b.Context(), s.API(), http.MethodGet, "/api/conversations/"+long.ID+"/items", nil)
	require.NoError(s.b, err)
	s.get(back, fmt.Sprintf("/api/conversations/%s/items?before=%d", long.ID, page.Before-int64(s.count(300))), `"seq"`)

	essay := fmt.Sprintf("essay %d 0 %d", s.count(2000), *seed)
	essays.Play("say Started.")
	s.row(reply, "API", func() { essays.Play(essay) })
	s.command(reply, "**", "tab", "send", essays.ID, essay, "--wait")
	essays = s.NewTab("junie")
	essays.Play("say Started.")
	facts := map[string]string{"LONG": long.ID, "BACK": fmt.Sprint(s.count(300)), "ESSAYS": essays.ID, "ESSAY": essay}
	s.page("transcript", facts, map[string]string{"open": open, "back": back, "reply": reply, "reread": reread, "typing": typing})
}
