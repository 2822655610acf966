package harness

import (
	"fmt"
	"strings"

	"reins/internal/api"
	"reins/internal/transcript"
)

// Tab drives one tab through the command line.
type Tab struct {
	ID string
	r  *Reins
}

// Shown is the output of `tab show`.
type Shown struct {
	Tab   api.Tab
	Items []transcript.Item
}

// NewTab opens a trusted tab in the project. Flags are those of `tab new`, and may name another --dir.
func (r *Reins) NewTab(agent string, flags ...string) *Tab {
	r.t.Helper()
	return r.Tab(r.Run(append([]string{"tab", "new", "--agent", agent, "--dir", r.Project, "--trust"}, flags...)...))
}

// Tab returns the tab with an id.
func (r *Reins) Tab(id string) *Tab { return &Tab{id, r} }

// Do runs `reins tab <command> <id> <args>`, which must succeed.
func (t *Tab) Do(command string, args ...string) string {
	t.r.t.Helper()
	return t.r.Run(append([]string{"tab", command, t.ID}, args...)...)
}

// Send sends a message and does not wait for the turn.
func (t *Tab) Send(text string, flags ...string) {
	t.r.t.Helper()
	t.Do("send", append([]string{text}, flags...)...)
}

// Ask sends a message and returns the reply. The turn must succeed.
func (t *Tab) Ask(text string, flags ...string) string {
	t.r.t.Helper()
	return t.Do("send", append([]string{text, "--wait"}, flags...)...)
}

// AskFails sends a message whose turn must fail, and returns the error text.
func (t *Tab) AskFails(text string, flags ...string) string {
	t.r.t.Helper()
	return t.r.Fail(append([]string{"tab", "send", t.ID, text, "--wait"}, flags...)...)
}

// Show returns the tab and all its items.
func (t *Tab) Show() Shown {
	t.r.t.Helper()
	return JSON[Shown](t.r, "tab", "show", t.ID)
}

// Until waits for a condition on the tab, and prints the transcript if it never holds.
func (t *Tab) Until(what string, holds func(Shown) bool) Shown {
	t.r.t.Helper()
	var shown Shown
	if !poll(func() bool { shown = t.Show(); return holds(shown) }) {
		t.r.t.Fatalf("gave up waiting until %s\n%s", what, shown)
	}
	return shown
}

// WaitIdle waits until the tab is idle, with no message about to run.
func (t *Tab) WaitIdle() Shown {
	t.r.t.Helper()
	return t.Until("the tab is idle", func(s Shown) bool {
		return s.Tab.State == api.Idle && (s.Tab.Paused || s.Of(transcript.User, transcript.Pending) == nil)
	})
}

// WaitItem waits for an item of that kind and status, and returns the last such.
func (t *Tab) WaitItem(kind transcript.Kind, status transcript.Status) transcript.Item {
	t.r.t.Helper()
	what := fmt.Sprintf("a %s item is %s", kind, status)
	items := t.Until(what, func(s Shown) bool { return s.Of(kind, status) != nil }).Of(kind, status)
	return items[len(items)-1]
}

// WaitText waits until an item of that kind holds the text.
func (t *Tab) WaitText(kind transcript.Kind, text string) Shown {
	t.r.t.Helper()
	return t.Until(fmt.Sprintf("a %s item holds %q", kind, text), func(s Shown) bool {
		return strings.Contains(strings.Join(s.Texts(kind), "\n"), text)
	})
}

// Answer waits for an open approval, plan or question, answers it, and returns it as it was.
func (t *Tab) Answer(kind transcript.Kind, answer string) transcript.Item {
	t.r.t.Helper()
	item := t.WaitItem(kind, transcript.Pending)
	t.Do("answer", item.ID, answer)
	return item
}

// Of returns the items of a kind, and of a status if one is given.
func (s Shown) Of(kind transcript.Kind, status ...transcript.Status) []transcript.Item {
	var items []transcript.Item
	for _, item := range s.Items {
		if item.Kind == kind && (status == nil || item.Status == status[0]) {
			items = append(items, item)
		}
	}
	return items
}

// Texts returns the trimmed texts of the items that Of would.
func (s Shown) Texts(kind transcript.Kind, status ...transcript.Status) []string {
	var texts []string
	for _, item := range s.Of(kind, status...) {
		texts = append(texts, strings.TrimSpace(item.Text))
	}
	return texts
}

func (s Shown) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the tab is %s\n", s.Tab.State)
	for _, item := range s.Items[max(0, len(s.Items)-40):] {
		fmt.Fprintf(&text, "  %s %s: %.300q\n", item.Kind, item.Status, item.Title+item.Text+item.Output)
	}
	return text.String()
}
