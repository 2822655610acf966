// Package mates joins the teams of several workstations. The inviter holds the whole team's claims;
// each joiner reports its own there and follows the rest. Only a claim in the same checkout stops an
// edit, and a checkout is on one machine, so no edit ever waits for the network.
package mates

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/team/ledger"
)

const (
	factName = "teammates"
	// heartbeat is how often a joiner reports when nothing has changed, and how long a wait for news lasts.
	heartbeat = 25 * time.Second
	// callTime is what any other call may take.
	callTime = 10 * time.Second
)

// Door lets other workstations in.
type Door interface {
	// NewToken returns a secret, and the hash to keep of it.
	NewToken() (token, hash string)
	// Admit makes a token stand for id on the team's routes, and keeps the HTTPS listener open for it.
	Admit(id, name, hash string) (revoke func())
	// Open starts that listener. It returns its addresses, the best first, and the certificate to pin.
	Open() (origins []string, certificate []byte, err error)
}

// Config is what Mates works with.
type Config struct {
	Ledger   *ledger.Ledger
	Settings *settings.Settings
	Door     Door
	// Repository returns the checkout that holds a folder, and its root commit.
	Repository func(ctx context.Context, dir string) (top, root string, err error)
	// Changed is called when the list of teammates, or the state of one, changes.
	Changed func()
}

// Mates is this workstation's teammates, in every repository.
type Mates struct {
	Config
	following sync.WaitGroup

	mu          sync.Mutex
	all         []*mate
	invitations map[string]*invitation
}

// saved is what is kept of a teammate across restarts.
type saved struct {
	ledger.Link
	Dir string
	// Hash is that of a joiner's token.
	Hash string `json:",omitempty"`
	// Origin, Pin and Token lead to an inviter.
	Origin string `json:",omitempty"`
	Pin    string `json:",omitempty"`
	Token  string `json:",omitempty"`
}

type mate struct {
	saved
	// end revokes a joiner's token, or stops following an inviter.
	end     func()
	online  bool
	problem string
	// silence fires when a joiner has stopped reporting.
	silence *time.Timer
}

// Start restores the teammates of earlier runs.
func Start(config Config) *Mates {
	m := &Mates{Config: config, invitations: map[string]*invitation{}}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, kept := range settings.Recall[[]saved](m.Settings, factName) {
		m.begin(kept)
	}
	return m
}

// Close stops following the inviters.
func (m *Mates) Close() error {
	m.mu.Lock()
	for _, mate := range m.all {
		mate.end()
	}
	m.mu.Unlock()
	m.following.Wait()
	return nil
}

// begin puts a teammate to work. The caller holds mu.
func (m *Mates) begin(kept saved) {
	added := &mate{saved: kept}
	m.all = append(m.all, added)
	if !kept.Inviter {
		added.end = m.Door.Admit(added.callerID(), kept.Other, kept.Hash)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	added.end = cancel
	m.following.Go(func() { m.follow(ctx, added) })
}

// add saves a teammate, and then begins. The caller holds mu.
func (m *Mates) add(kept saved) error {
	if err := m.Settings.Remember(factName, append(m.kept(), kept)); err != nil {
		return err
	}
	m.begin(kept)
	m.Changed()
	return nil
}

// drop ends a teammate's part. That comes first, so that a full disk cannot keep one in. The caller holds mu.
func (m *Mates) drop(gone *mate) error {
	gone.end()
	m.all = slices.DeleteFunc(m.all, func(other *mate) bool { return other == gone })
	m.Ledger.Forget(gone.Link)
	if err := m.Settings.Remember(factName, m.kept()); err != nil {
		return fault.Unavailable("%s is out only until Reins restarts: %w", gone.Other, err)
	}
	return nil
}

func (m *Mates) kept() (list []saved) {
	for _, mate := range m.all {
		list = append(list, mate.saved)
	}
	return list
}

func (m *Mates) find(matches func(*mate) bool) *mate {
	if i := slices.IndexFunc(m.all, matches); i >= 0 {
		return m.all[i]
	}
	return nil
}

// take passes on what a teammate has told, unless it has been dropped meanwhile.
func (m *Mates) take(from *mate, share api.TeamShare) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.Contains(m.all, from) {
		m.Ledger.Import(from.Link, share)
		m.note(from, true, "")
	}
}

// lose records that a teammate is out of reach, so that its claims warn no one.
func (m *Mates) lose(gone *mate, problem string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if gone.online && slices.Contains(m.all, gone) {
		m.Ledger.Forget(gone.Link)
	}
	m.note(gone, false, problem)
}

func (m *Mates) note(of *mate, online bool, problem string) {
	if of.online != online || of.problem != problem {
		of.online, of.problem = online, problem
		m.Changed()
	}
}

// Part ends the link to a teammate, whichever side invited.
func (m *Mates) Part(ctx context.Context, repo, name string) error {
	m.mu.Lock()
	gone := m.find(func(mate *mate) bool { return mate.Repo == repo && mate.Other == name })
	if gone == nil {
		m.mu.Unlock()
		return fault.NotFound("there is no teammate %q in this repository; `reins team status` lists them", name)
	}
	err, reachable := m.drop(gone), gone.Inviter && gone.online
	m.mu.Unlock()
	if reachable {
		if err := gone.sayGoodbye(ctx); err != nil {
			slog.Info("cannot tell an inviter that this Reins has left", "cause", err)
		}
	}
	return err
}

// Checkouts returns a checkout of each repository that has a teammate.
func (m *Mates) Checkouts() (dirs []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mate := range m.all {
		dirs = append(dirs, mate.Dir)
	}
	return dirs
}

// Of lists the teammates in a repository.
func (m *Mates) Of(repo string) (list []api.Teammate) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mate := range m.all {
		if mate.Repo == repo {
			list = append(list, api.Teammate{Name: mate.Other, Inviter: mate.Inviter, Online: mate.online, Problem: mate.problem})
		}
	}
	return list
}

func machineName() string {
	host, _ := os.Hostname() // there is a name to fall back on
	first, _, _ := strings.Cut(host, ".")
	return cmp.Or(ledger.Name(first), "workstation")
}
