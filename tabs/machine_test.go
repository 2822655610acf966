package tabs

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/seeded"
	"reins/internal/transcript"
	"reins/tabs/policy"
)

var errDiskFull = errors.New("the disk is full")

// notebook is a journal that loses whatever was not written durably when it crashes.
type notebook struct {
	items, durable map[string]transcript.Item
	seq            int64
	full           bool
}

func (n *notebook) Get(id string) (transcript.Item, bool, error) {
	item, found := n.items[id]
	return item, found, nil
}

func (n *notebook) Put(item transcript.Item) transcript.Item {
	if item.Seq == 0 {
		n.seq++
		item.Seq = n.seq
	}
	n.items[item.ID] = item
	return item
}

func (n *notebook) PutDurably(item transcript.Item) (transcript.Item, error) {
	if n.full {
		return item, errDiskFull
	}
	item = n.Put(item)
	n.durable = maps.Clone(n.items)
	return item, nil
}

func (n *notebook) Append(id, text string) {
	item := n.items[id]
	item.Text += text
	n.items[id] = item
}

func (n *notebook) Remove(item transcript.Item) error {
	item.Status = "removed"
	_, err := n.PutDurably(item)
	return err
}

func (*notebook) RemoveFrom(int64) (int64, error) { return 0, nil }
func (*notebook) BringBack(int64) error           { return nil }
func (*notebook) LastSent() (int64, error)        { return 0, nil }
func (*notebook) Spend(transcript.Spending)       {}

func (n *notebook) open() []transcript.Item {
	open := slices.DeleteFunc(slices.Collect(maps.Values(n.items)), func(item transcript.Item) bool { return !item.Status.Open() })
	slices.SortFunc(open, func(a, b transcript.Item) int { return int(a.Seq - b.Seq) })
	return open
}

// model plays the user, the agent, the disk and crashes against one machine.
type model struct {
	effects // the ones that these steps never cause
	m       *machine
	journal *notebook

	starting, prompted bool
	acknowledged       map[string]bool
	// reached counts how often the agent got each message; answers, each request's answer.
	reached map[string]int
	answers map[int][]agents.Choice
	// mayAllow is set while a step runs in which an approval may be given.
	mayAllow, allowedUnasked bool
}

func (x *model) deliver()                           { x.starting = true }
func (*model) nudge()                               {}
func (*model) narrow()                              {}
func (*model) interrupt()                           {}
func (*model) release()                             {}
func (*model) chooseRun(agents.Settings) agents.Run { return agents.ACP }
func (*model) lastOffer() agents.Offer              { return agents.Offer{Steer: true} }

func (x *model) decide(agents.Permission) policy.Verdict {
	return policy.Decide(x.m.Level, false, true, "/", agents.Permission{Action: transcript.Execute, Command: "rm x"})
}

func (x *model) boot(rec record) {
	x.m = &machine{record: rec, journal: x.journal, world: x, offer: x.lastOffer()}
	x.starting, x.prompted = false, false
	x.m.recoverFrom(x.journal.open())
}

func when(t *rapid.T, possible bool) {
	if !possible {
		t.Skip()
	}
}

func (x *model) userSteps() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"send, perhaps again": func(t *rapid.T) {
			id := fmt.Sprint("message-", rapid.IntRange(0, 12).Draw(t, "id"))
			if _, err := x.m.send(api.Message{ID: id, Text: "text", Queue: rapid.Bool().Draw(t, "queue")}); err == nil {
				x.acknowledged[id] = true
			}
		},
		"remove": func(t *rapid.T) {
			when(t, len(x.m.queue) > 0)
			_ = x.m.removeQueued(x.m.queue[0].item.ID)
		},
		"stop":   func(*rapid.T) { x.m.stop(nil) },
		"resume": func(*rapid.T) { x.m.resumeQueue() },
		"set the level": func(t *rapid.T) {
			level := rapid.SampledFrom([]agents.Level{agents.Ask, agents.Full}).Draw(t, "level")
			require.NoError(t, x.m.change(api.TabChange{Level: &level}))
		},
		"two devices answer": func(t *rapid.T) {
			when(t, len(x.m.requests) > 0)
			id := x.m.requests[0].Item.ID
			x.mayAllow = true
			require.NoError(t, x.m.answer(id, api.Answer{Choice: agents.Allow}, "phone"))
			x.mayAllow = false
			require.ErrorContains(t, x.m.answer(id, api.Answer{Choice: agents.Deny}, "desktop"), "already answered by phone")
		},
		"the disk fills or empties": func(*rapid.T) { x.journal.full = !x.journal.full },
		"crash": func(*rapid.T) {
			x.journal.items = maps.Clone(x.journal.durable)
			clear(x.answers)
			x.boot(x.m.record)
		},
	}
}

func (x *model) agentSteps() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"the agent is ready": func(t *rapid.T) {
			when(t, x.starting)
			if delivery, ok := x.m.delivering(x.m.Settings); ok {
				x.starting, x.prompted = false, true
				x.reached[delivery.message.ID]++
				x.m.observe(agents.Began{})
			}
		},
		"it is told something": func(t *rapid.T) {
			when(t, x.prompted)
			switch next, found := x.m.nextInterjection(); {
			case found && next.settings != nil:
				x.m.reconfigured(*next.settings, nil)
			case found:
				taken := rapid.Bool().Draw(t, "taken")
				if x.m.steered(next.message, taken, nil); taken {
					x.reached[next.message.ID]++
				}
			}
		},
		"it goes on by itself": func(*rapid.T) { x.m.observe(agents.OwnWork{Stop: func() {}}) },
		"it is done with that": func(*rapid.T) { x.m.observe(agents.OwnWorkEnded{}) },
		"it writes": func(t *rapid.T) {
			when(t, x.prompted || x.m.stopOwnWork != nil)
			x.m.observe(agents.Chunk{Kind: transcript.Reply, Text: "word "})
		},
		"it runs a tool": func(t *rapid.T) {
			when(t, x.prompted || x.m.stopOwnWork != nil)
			status := rapid.SampledFrom([]transcript.Status{transcript.Running, transcript.Done}).Draw(t, "status")
			x.m.observe(agents.Shown{Item: transcript.Item{ID: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "call"), Kind: transcript.Tool, Status: status}})
		},
		"it asks": func(t *rapid.T) {
			when(t, x.prompted)
			n := len(x.answers)
			x.answers[n] = nil
			x.m.observe(agents.Request{Item: transcript.Item{Kind: transcript.Approval}, Permission: &agents.Permission{}, Answer: func(answer agents.Answer) {
				x.answers[n] = append(x.answers[n], answer.Choice)
				x.allowedUnasked = x.allowedUnasked || answer.Choice == agents.Allow && !x.mayAllow && x.m.Level != agents.Full
			}})
		},
		"the turn ends": func(t *rapid.T) {
			when(t, x.prompted || x.starting)
			err := rapid.SampledFrom([]error{nil, nil, errors.New("it died")}).Draw(t, "error")
			x.starting, x.prompted = false, false
			x.m.turnEnded(agents.Outcome{}, err)
		},
	}
}

func (x *model) check(t *rapid.T) {
	m := x.m
	m.settle()
	for id := range x.acknowledged {
		require.Contains(t, x.journal.durable, id, "an acknowledged message is on disk")
		require.LessOrEqual(t, x.reached[id], 1, "a message reaches the agent at most once")
	}
	unanswered := 0
	for _, given := range x.answers {
		require.LessOrEqual(t, len(given), 1, "a request gets one answer")
		unanswered += 1 - len(given)
	}
	require.Len(t, m.requests, unanswered, "each unanswered request has a card")
	require.False(t, x.allowedUnasked)
	require.Equal(t, x.starting || x.prompted || m.stopOwnWork != nil, m.State != api.Idle)
	if m.State == api.Idle {
		require.Len(t, x.journal.open(), len(m.queue), "an idle tab leaves only its queue open")
		require.True(t, len(m.queue) == 0 || m.Paused, "a queue that is not held runs")
	}
}

func TestNoOrderOfEventsLosesRepeatsOrApprovesAnything(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		x := &model{
			journal:      &notebook{items: map[string]transcript.Item{}, durable: map[string]transcript.Item{}},
			acknowledged: map[string]bool{}, reached: map[string]int{}, answers: map[int][]agents.Choice{},
		}
		x.boot(record{Tab: api.Tab{Run: agents.ACP, Settings: agents.Settings{Level: agents.Ask}}})
		steps := x.userSteps()
		maps.Copy(steps, x.agentSteps())
		steps[""] = x.check
		t.Repeat(steps)
	})
}

func TestWordsThatComeAfterTheTurnMakeOneReply(t *testing.T) {
	x := &model{journal: &notebook{items: map[string]transcript.Item{}, durable: map[string]transcript.Item{}}}
	x.boot(record{})
	for _, word := range []string{"one", " ", "two"} {
		x.m.observe(agents.Chunk{Kind: transcript.Reply, Text: word})
	}
	require.Empty(t, x.journal.open())
	x.m.notice("between")
	x.m.observe(agents.Chunk{Kind: transcript.Reply, Text: "three"})
	var texts []string
	for _, item := range x.journal.items {
		texts = append(texts, item.Text)
	}
	require.ElementsMatch(t, []string{"one two", "between", "three"}, texts)
}

func TestMarksAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]int64{"200k": 200_000, "200 K": 200_000, "150,000": 150_000, "0.5m": 500_000, "OFF": neverCompact} {
		got, err := parseMark(typed)
		require.NoError(t, err, typed)
		require.Equal(t, want, got, typed)
	}
	for _, typed := range []string{"200", "-5k", "1,5m", "200.000", "nan", "inf", "k"} {
		_, err := parseMark(typed)
		require.ErrorContains(t, err, "such as 200k", typed)
	}
}
