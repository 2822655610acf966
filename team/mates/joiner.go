package mates

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/plain"
	"reins/team/ledger"
)

const (
	sharePath = "/api/team/share"
	// firstRetry doubles after each failure, up to a heartbeat.
	firstRetry = 500 * time.Millisecond
	// maxReplyBytes holds the largest share that a ledger exports.
	maxReplyBytes = 8 << 20
	maxProblem    = 300
)

// Join uses an invitation for the clone in a folder. A new link replaces the old one, as when the inviter has moved.
func (m *Mates) Join(ctx context.Context, request api.TeamJoin) (joined api.Teammate, err error) {
	invitation, err := parseLink(request.Link)
	if err != nil {
		return joined, err
	}
	top, root, err := m.Repository(ctx, request.Dir)
	if err != nil {
		return joined, err
	}
	if root != invitation.repo {
		return joined, fault.Invalid("the link is for the repository that begins with commit %.12s, and %s begins with %.12s; "+
			"run this in a clone of it, and if that is shallow, run `git fetch --unshallow` first", invitation.repo, top, root)
	}
	if m.holdsTeamOf(invitation) {
		return joined, fault.Conflict("this Reins holds that repository's team itself; the link is for a teammate's machine")
	}
	client := connect(invitation.origin, invitation.pin, invitation.secret)
	defer client.HTTP.CloseIdleConnections()
	welcome, err := call[api.TeamWelcome](ctx, callTime, client, http.MethodPost, "/api/team/welcome", api.TeamHello{Name: cmp.Or(request.Name, machineName())})
	if isRefusal(err) {
		return joined, fault.Forbidden("%s", spentLink)
	} else if err != nil {
		return joined, fault.Unavailable("cannot join at %s: %s. If the link is used up or the inviter is on another network, ask for a new one", invitation.origin, problemOf(err))
	}
	tie := ledger.Link{Repo: root, Self: ledger.Name(welcome.Name), Other: ledger.Name(welcome.Inviter), Inviter: true}
	for _, old := range m.Of(root) {
		if err := m.Part(ctx, root, old.Name); err != nil {
			return joined, err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	// A joiner invites no one, even if it was about to.
	for id, open := range m.invitations {
		if open.repo == root {
			m.withdraw(id)
		}
	}
	return api.Teammate{Name: tie.Other, Inviter: true, Online: true},
		m.add(saved{Link: tie, Dir: top, Origin: invitation.origin, Pin: invitation.pin, Token: welcome.Token})
}

// holdsTeamOf reports whether this Reins made a link, or already has joiners in its repository.
func (m *Mates) holdsTeamOf(given link) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, open := range m.invitations {
		if open.pin == given.pin {
			return true
		}
	}
	return m.find(func(mate *mate) bool { return mate.Repo == given.repo && !mate.Inviter }) != nil
}

// follow keeps in touch with an inviter until ctx ends or the inviter has removed this machine.
func (m *Mates) follow(ctx context.Context, inviter *mate) {
	for retry := firstRetry; ctx.Err() == nil; retry = min(2*retry, heartbeat) {
		began := time.Now()
		// A new client each time, as the old one's connection may be dead without its knowing.
		client := connect(inviter.Origin, inviter.Pin, inviter.Token)
		both, lasting := errgroup.WithContext(ctx)
		both.Go(func() error { return m.report(lasting, inviter, client) })
		both.Go(func() error { return m.listen(lasting, inviter, client) })
		err := both.Wait()
		client.HTTP.CloseIdleConnections()
		if isRefusal(err) {
			m.lose(inviter, "it has removed this machine; ask for a new link")
			return
		}
		if m.lose(inviter, problemOf(err)); time.Since(began) > heartbeat {
			retry = firstRetry
		}
		select {
		case <-time.After(retry):
		case <-ctx.Done():
		}
	}
}

// report tells the inviter of each change here, and that this machine is still there.
func (m *Mates) report(ctx context.Context, inviter *mate, client *api.Client) error {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for told := ""; ; {
		changed := m.Ledger.Changed()
		if share := m.Ledger.Export(inviter.Link); share.Version != told {
			if _, err := call[struct{}](ctx, callTime, client, http.MethodPut, sharePath, share); err != nil {
				return err
			}
			told = share.Version
		}
		select {
		case <-changed:
		case <-beat.C:
			told = ""
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// listen takes in each change in the rest of the team.
func (m *Mates) listen(ctx context.Context, inviter *mate, client *api.Client) error {
	for known := ""; ; {
		share, err := call[api.TeamShare](ctx, heartbeat+callTime, client, http.MethodGet, sharePath+"?known="+url.QueryEscape(known), nil)
		switch {
		case err != nil:
			return err
		case share.Version == "":
			return errors.New("its answer is not a team's")
		case share.Version != known:
			known = share.Version
			m.take(inviter, share)
		}
	}
}

func (m *mate) sayGoodbye(ctx context.Context) error {
	client := connect(m.Origin, m.Pin, m.Token)
	defer client.HTTP.CloseIdleConnections()
	_, err := call[struct{}](ctx, callTime, client, http.MethodDelete, sharePath, nil)
	return err
}

// call is api.Call with limits, as the other side is not ours.
func call[T any](ctx context.Context, limit time.Duration, client *api.Client, method, path string, body any) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, err := client.Open(ctx, method, path, body)
	if err != nil {
		return result, err
	}
	defer reply.Close()
	if method == http.MethodPut || method == http.MethodDelete {
		return result, nil
	}
	err = json.NewDecoder(io.LimitReader(reply, maxReplyBytes)).Decode(&result)
	return result, err
}

func isRefusal(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Status == http.StatusUnauthorized
}

func problemOf(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "it does not answer"
	}
	return plain.Line(err.Error(), maxProblem)
}
