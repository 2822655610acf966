package tabs

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"reins/agents"
	"reins/internal/workspace"
)

// driver does a tab's waiting: it starts, sets up and ends the agent, one job after another.
// The methods that the machine calls hold the tab's lock; jobs take it when they need it.
type driver struct {
	tab     *tab
	catalog *agents.Catalog
	nudged  chan struct{}

	// Guarded by the tab's lock.
	work    context.Context //nolint:containedctx // shared by the queued jobs, so that Stop ends them all
	cancel  context.CancelFunc
	lastJob chan struct{}
	idle    *time.Timer
	// era counts releases. What an agent from an earlier one reports is dropped.
	era int

	// Used only by jobs.
	link *link
}

// link is a running agent.
type link struct {
	agents.Session
	era   int
	ended atomic.Bool
	// confirmed is what the agent last agreed to. Only jobs use it.
	confirmed agents.Settings
}

func (l *link) Configure(ctx context.Context, settings agents.Settings) error {
	err := l.Session.Configure(ctx, settings)
	if err == nil {
		l.confirmed = settings
	}
	return err
}

func (d *driver) init(t *tab) {
	d.tab, d.catalog, d.nudged = t, t.manager.catalog, make(chan struct{}, 1)
	d.work, d.cancel = context.WithCancel(context.Background())
	d.lastJob = make(chan struct{})
	close(d.lastJob)
}

// enqueue runs a job after those before it, and returns a channel that closes when it is done.
func (d *driver) enqueue(job func(ctx context.Context)) <-chan struct{} {
	ctx, before, done := d.work, d.lastJob, make(chan struct{})
	d.lastJob = done
	d.tab.manager.jobs.Go(func() {
		defer close(done)
		<-before
		job(ctx)
		d.tab.mu.Lock()
		defer d.tab.mu.Unlock()
		d.restartIdleTimer()
	})
	return done
}

func (d *driver) restartIdleTimer() {
	if d.idle != nil {
		d.idle.Stop()
	}
	if d.link == nil {
		return
	}
	last := d.lastJob
	d.idle = time.AfterFunc(d.tab.manager.settings.Duration(idleTimeoutKey), func() {
		d.tab.update(func(m *machine) {
			if d.lastJob == last && m.turn == nil && len(m.requests) == 0 {
				d.enqueue(d.endIfIdle)
			}
		})
	})
}

func (d *driver) endIfIdle(context.Context) {
	if d.link != nil && !d.link.Busy() {
		d.disconnect()
	}
}

func (d *driver) nudge() {
	select {
	case d.nudged <- struct{}{}:
	default:
	}
}

// narrow does not leave it to the next message, since an agent can go on by itself when a background command ends.
func (d *driver) narrow() {
	d.enqueue(func(ctx context.Context) {
		if d.link == nil || d.link.ended.Load() || !d.link.confirmed.AllowsMore(d.tab.snapshot().Settings) {
			return
		}
		if _, err := d.connect(ctx, nil); err != nil {
			d.disconnect()
		}
	})
}

func (d *driver) interrupt() {
	d.cancel()
	d.work, d.cancel = context.WithCancel(context.Background())
}

func (d *driver) release() {
	d.era++
	d.interrupt()
	d.enqueue(func(context.Context) { d.disconnect() })
}

func (d *driver) disconnect() {
	if d.link != nil {
		d.link.ended.Store(true)
		d.link.Close()
		d.link = nil
		d.tab.update(func(m *machine) { m.endOwnWork(true) })
	}
}

// warm starts the agent with the given settings, or the tab's own, ahead of a message.
// The returned function waits for that.
func (d *driver) warm(settings *agents.Settings, then func(context.Context, agents.Session)) (wait func() error) {
	var err error
	done := d.enqueue(func(ctx context.Context) {
		if _, err = d.connect(ctx, settings); err == nil && then != nil {
			then(ctx, d.link)
		}
	})
	return func() error { <-done; return err }
}

// connect has the agent running on the tab's session, and returns the settings that it confirmed.
func (d *driver) connect(ctx context.Context, settings *agents.Settings) (agents.Settings, error) {
	d.tab.mu.Lock()
	want, era := d.tab.machine.target(), d.era
	d.tab.mu.Unlock()
	if settings != nil {
		want.settings = *settings
	}
	if err := ctx.Err(); err != nil {
		return want.settings, err
	}
	if d.link != nil && (d.link.ended.Load() || d.link.era != era) {
		d.disconnect()
	}
	err := d.configure(ctx, want, era)
	if errors.Is(err, agents.ErrRestart) {
		d.disconnect()
		err = d.configure(ctx, want, era)
	}
	return want.settings, err
}

func (d *driver) configure(ctx context.Context, want target, era int) error {
	if d.link == nil {
		started := &link{era: era}
		launch := agents.Launch{Tab: d.tab.id, Emit: func(event agents.Event) { d.observe(started, want, event) }}
		var err error
		if started.Session, err = d.tab.manager.open(ctx, want, launch); err != nil {
			started.ended.Store(true)
			return err
		}
		d.link = started
	} else if want.run == agents.OneShot {
		// Each run is a new process, which loads the project's files afresh.
		if _, err := d.tab.manager.cleared(want); err != nil {
			return err
		}
	}
	ctx, cancel := d.catalog.WithStartTimeout(ctx)
	defer cancel()
	return d.link.Configure(ctx, want.settings)
}

// cleared returns the agent, if its folder still exists and is still trusted.
func (m *Manager) cleared(want target) (agents.Agent, error) {
	agent, err := m.catalog.Find(want.agent)
	if err != nil {
		return nil, err
	}
	if _, err := workspace.Folder(want.dir); err != nil {
		return nil, err
	}
	return agent, m.requireTrust(agent, want.dir, false)
}

// open starts an agent on the target's session.
func (m *Manager) open(ctx context.Context, want target, launch agents.Launch) (agents.Session, error) {
	agent, err := m.cleared(want)
	if err != nil {
		return nil, err
	}
	launch.Dir, launch.Run, launch.Settings = want.dir, want.run, want.settings
	launch.SessionID, launch.ForkAt, launch.SessionCost = want.sessionID, want.forkAt, want.sessionCost
	return m.catalog.Open(ctx, agent, launch)
}

func (d *driver) observe(from *link, opened target, event agents.Event) {
	if offer, ok := event.(agents.Offer); ok {
		d.catalog.RememberOffer(opened.agent, opened.run, offer)
	}
	switch event.(type) {
	case agents.Chunk, agents.Shown:
		d.awaitDisk(from)
	}
	t := d.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	if from.ended.Load() || from.era != d.era {
		return
	}
	t.machine.observe(t.machine.refereed(t.manager.Referee, event))
	switch event.(type) {
	case agents.Chunk, agents.Shown:
		return // these change only the transcript, and come by the thousand
	case agents.Exited:
		from.ended.Store(true)
		t.machine.cancelRequests()
		t.machine.endOwnWork(true)
	}
	t.publish()
}

// awaitDisk holds an agent back while its output cannot be saved, so that none is lost and memory stays bounded.
func (d *driver) awaitDisk(from *link) {
	const glance = 100 * time.Millisecond
	for told := false; d.tab.live.Backlogged() && !from.ended.Load(); told = true {
		if !told {
			d.tab.update(func(m *machine) {
				m.notice("The agent's output cannot be saved, so it is held back until the disk that holds Reins's data has room.")
			})
		}
		time.Sleep(glance)
	}
}
