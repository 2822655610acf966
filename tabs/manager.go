package tabs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/internal/transcript"
)

// An idle agent holds hundreds of megabytes, and takes a second or two to come back.
const idleTimeoutKey, defaultIdleTimeout = "agentIdleTimeout", "15m"

// Manager holds every tab.
type Manager struct {
	// Observers are told of each turn. Add to them only during start-up.
	Observers []Observer
	// AtWork, if set, is told of every prompt, those that compact and side questions too, and of its end.
	AtWork func(context.Context, api.Tab) (ended func())
	// Referee is optional. Set it only during start-up.
	Referee Referee

	db          *store.DB
	settings    *settings.Settings
	catalog     *agents.Catalog
	attachments attachments
	board       board
	jobs        sync.WaitGroup

	mu       sync.Mutex
	loaded   map[string]*tab // a tab is loaded at its first use
	quitting bool
}

// Open reads the stored tabs. Attachments are kept under attachmentsDir.
func Open(ctx context.Context, db *store.DB, config *settings.Settings, catalog *agents.Catalog, attachmentsDir string) (*Manager, error) {
	config.DefineDuration(idleTimeoutKey, defaultIdleTimeout, "How long an idle agent keeps running")
	m := &Manager{db: db, settings: config, catalog: catalog, attachments: attachments{attachmentsDir}, loaded: map[string]*tab{}}
	m.board.rev, m.board.entries = 1, map[string]boardEntry{}
	stored, err := transcript.Conversations(ctx, db, transcript.SourceTab)
	if err != nil {
		return nil, err
	}
	for _, conversation := range stored {
		var rec record
		if err := json.Unmarshal(conversation.State, &rec); err != nil {
			return nil, fmt.Errorf("cannot read tab %s: %w", conversation.ID, err)
		}
		m.board.post(rec)
		if rec.State != api.Idle {
			if _, err := m.tab(rec.ID); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

func errNoTab(id string) error {
	return fault.NotFound("there is no tab %q; `reins tab list` shows them", id)
}

func (m *Manager) tab(id string) (*tab, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.quitting {
		return nil, errQuitting
	}
	if t, ok := m.loaded[id]; ok {
		return t, nil
	}
	rec, ok := m.board.find(id)
	if !ok {
		return nil, errNoTab(id)
	}
	t, err := m.openTab(rec)
	if err == nil {
		m.loaded[id] = t
	}
	return t, err
}

// on runs a step of one tab's machine.
func (m *Manager) on(id string, step func(*machine) error) error {
	t, err := m.tab(id)
	if err != nil {
		return err
	}
	return t.try(step)
}

func (m *Manager) loadedTabs() []*tab {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.loaded))
}

// Shutdown interrupts the running turns, ends every agent and saves what is left.
func (m *Manager) Shutdown() error {
	m.mu.Lock()
	m.quitting = true
	m.mu.Unlock()
	for _, t := range m.loadedTabs() {
		t.update(func(m *machine) {
			m.quitting = true
			m.stop(nil)
			m.world.release()
		})
	}
	m.jobs.Wait()
	var err error
	for _, t := range m.loadedTabs() {
		err = errors.Join(err, t.live.Flush())
	}
	return err
}

// Release ends the processes of an agent's idle tabs, and waits for that. They resume at their next message.
func (m *Manager) Release(agent string) {
	var pending []<-chan struct{}
	for _, t := range m.loadedTabs() {
		t.update(func(m *machine) {
			if m.Agent == agent && !m.atWork() {
				pending = append(pending, t.driver.enqueue(func(context.Context) { t.driver.disconnect() }))
			}
		})
	}
	for _, done := range pending {
		<-done
	}
}

// Flush saves a conversation's latest changes if it is a tab, so that the database can be read for them.
func (m *Manager) Flush(conversation string) error {
	if _, isTab := m.board.find(conversation); !isTab {
		return nil
	}
	t, err := m.tab(conversation)
	if err != nil {
		return err
	}
	return t.live.Flush()
}

// conversationSoFar yields, newest first, the items that were part of the talk with an agent.
func (m *Manager) conversationSoFar(ctx context.Context, id string) iter.Seq2[transcript.Item, error] {
	return func(yield func(transcript.Item, error) bool) {
		for item, err := range transcript.Backward(ctx, m.db, id) {
			_, isCommand := parseCommand(item.Text)
			aside := item.Kind == transcript.User && isCommand || item.Kind != transcript.User && item.Message != ""
			if !aside && !yield(item, err) {
				return
			}
		}
	}
}
