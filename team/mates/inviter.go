package mates

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/team/ledger"
)

const (
	// invitationLife allows for a link that is sent by chat and read after a meeting.
	invitationLife = time.Hour
	// silenceLimit is two missed heartbeats.
	silenceLimit = 2*heartbeat + callTime
)

var errNoTeammate = fault.Forbidden("this route is for a teammate's Reins")

// invitation lives in memory only, and works once.
type invitation struct {
	dir, repo, pin string
	expires        time.Time
	revoke         func()
}

func (m *mate) callerID() string { return "teammate:" + m.Hash[:12] }

// Invite makes a link by which one other Reins can join the team of the repository in dir.
func (m *Mates) Invite(ctx context.Context, dir string) (made api.TeamInvitation, err error) {
	top, root, err := m.Repository(ctx, dir)
	if err != nil {
		return made, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if inviter := m.find(func(mate *mate) bool { return mate.Repo == root && mate.Inviter }); inviter != nil {
		return made, fault.Conflict("%s holds this repository's team, so the invitation must come from there", inviter.Other)
	}
	secret, hash := m.Door.NewToken()
	id := "invitation:" + hash[:12]
	// By the wall clock, because timers stand still while a laptop sleeps.
	open := &invitation{dir: top, repo: root, expires: time.Now().Add(invitationLife).Round(0), revoke: m.Door.Admit(id, "An invited teammate", hash)}
	origins, certificate, err := m.Door.Open()
	if err != nil {
		open.revoke()
		return made, err
	}
	open.pin, m.invitations[id] = pinOf(certificate), open
	time.AfterFunc(invitationLife, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.withdraw(id)
	})
	var links []string
	for _, origin := range origins {
		links = append(links, link{origin: origin, secret: secret, pin: open.pin, repo: root}.String())
	}
	return api.TeamInvitation{URL: links[0], Others: links[1:], ExpiresAt: open.expires.UnixMilli()}, nil
}

// withdraw ends an invitation. The caller holds mu.
func (m *Mates) withdraw(id string) {
	if open := m.invitations[id]; open != nil {
		open.revoke()
		delete(m.invitations, id)
	}
}

// Welcome gives a lasting token in exchange for the invitation that caller stands for.
func (m *Mates) Welcome(caller string, hello api.TeamHello) (api.TeamWelcome, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	open := m.invitations[caller]
	if open == nil || time.Now().After(open.expires) {
		return api.TeamWelcome{}, fault.Forbidden("%s", spentLink)
	}
	// Admitting the joiner comes first, so that the listener has no reason to close.
	defer m.withdraw(caller)
	self := machineName()
	if earlier := m.find(func(mate *mate) bool { return mate.Repo == open.repo }); earlier != nil {
		self = earlier.Self
	}
	wanted := cmp.Or(ledger.Name(hello.Name), "teammate")
	name := wanted
	for n := 2; name == self || m.find(func(mate *mate) bool { return mate.Repo == open.repo && mate.Other == name }) != nil; n++ {
		name = fmt.Sprintf("%.30s-%d", wanted, n)
	}
	token, hash := m.Door.NewToken()
	err := m.add(saved{Link: ledger.Link{Repo: open.repo, Self: self, Other: name}, Dir: open.dir, Hash: hash})
	return api.TeamWelcome{Token: token, Name: name, Inviter: self}, err
}

// joiner returns the teammate that a caller is. Its token settles the repository.
func (m *Mates) joiner(caller string) (*mate, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if found := m.find(func(mate *mate) bool { return !mate.Inviter && mate.callerID() == caller }); found != nil {
		return found, nil
	}
	return nil, errNoTeammate
}

// Report takes a joiner's members, claims and messages.
func (m *Mates) Report(caller string, share api.TeamShare) error {
	from, err := m.joiner(caller)
	if err != nil {
		return err
	}
	m.mu.Lock()
	if from.silence == nil {
		from.silence = time.AfterFunc(silenceLimit, func() { m.lose(from, "") })
	}
	from.silence.Reset(silenceLimit)
	m.mu.Unlock()
	m.take(from, share)
	return nil
}

// Await returns the rest of the team to a joiner once its version differs from known, or after a heartbeat.
func (m *Mates) Await(ctx context.Context, caller, known string) (api.TeamShare, error) {
	asking, err := m.joiner(caller)
	if err != nil {
		return api.TeamShare{}, err
	}
	for timeout := time.After(heartbeat); ; {
		changed := m.Ledger.Changed()
		if share := m.Ledger.Export(asking.Link); share.Version != known {
			return share, nil
		}
		select {
		case <-changed:
		case <-timeout:
			return api.TeamShare{Version: known}, nil
		case <-ctx.Done():
			return api.TeamShare{}, fault.Unavailable("the link has ended")
		}
	}
}

// Goodbye removes the joiner that calls.
func (m *Mates) Goodbye(ctx context.Context, caller string) error {
	leaving, err := m.joiner(caller)
	if err != nil {
		return err
	}
	return m.Part(ctx, leaving.Repo, leaving.Other)
}
