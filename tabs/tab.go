package tabs

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"sync"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/transcript"
	"reins/tabs/policy"
)

// tab joins a machine to its transcript, its driver and those who watch it.
type tab struct {
	id      string
	manager *Manager
	live    *transcript.Live
	driver  driver

	detailChanged notify.Signal

	mu      sync.Mutex // guards the rest, and the driver's queue
	machine machine
	saved   []byte
	detail  *api.TabDetail
}

func (m *Manager) openTab(rec record) (*tab, error) {
	head := rec.conversation()
	live, open, err := transcript.OpenLive(context.Background(), m.db, head)
	if err != nil {
		return nil, err
	}
	t := &tab{id: rec.ID, manager: m, live: live, saved: head.State}
	t.driver.init(t)
	t.machine = machine{record: rec, journal: live, world: &t.driver}
	t.update(func(m *machine) {
		m.offer = m.world.lastOffer()
		m.recoverFrom(open)
	})
	return t, nil
}

func (r record) conversation() transcript.Conversation {
	state, _ := json.Marshal(r) //nolint:errchkjson // a record holds nothing that JSON lacks
	return transcript.Conversation{
		ID: r.ID, Source: transcript.SourceTab, Agent: r.Agent, SessionID: r.SessionID, Title: r.Title, Dir: r.Dir,
		CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt, State: state,
	}
}

// update runs a step of the machine, then saves and announces what it changed.
func (t *tab) update(step func(*machine)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	step(&t.machine)
	t.publish()
}

// try is update for a step that can be refused.
func (t *tab) try(step func(*machine) error) (err error) {
	t.update(func(m *machine) { err = step(m) })
	return err
}

func (t *tab) snapshot() record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.machine.record
}

func (t *tab) publish() {
	m := &t.machine
	m.settle()
	stored := m.record
	stored.Asking = nil
	if head := stored.conversation(); !bytes.Equal(head.State, t.saved) {
		t.saved = head.State
		t.live.SetHead(head)
	}
	t.manager.board.post(m.record)
	if detail := m.detail(); t.detail == nil || !reflect.DeepEqual(detail, *t.detail) {
		t.detail = &detail
		t.detailChanged.Notify()
	}
}

func (d *driver) agent() (agents.Agent, error) { return d.catalog.Find(d.tab.machine.Agent) }

func (d *driver) chooseRun(settings agents.Settings) agents.Run {
	m := &d.tab.machine
	agent, err := d.agent()
	if err != nil {
		return m.Run
	}
	return d.catalog.ChooseRun(agent, m.Run, settings)
}

func (d *driver) lastOffer() agents.Offer {
	return d.catalog.LastOffer(d.tab.machine.Agent, d.tab.machine.Run)
}

func (d *driver) decide(permission agents.Permission) policy.Verdict {
	m := &d.tab.machine
	agent, err := d.agent()
	if err != nil {
		return policy.Ask
	}
	return policy.Decide(m.Level, m.Plan, agent.Info().Judges, m.Dir, permission)
}
