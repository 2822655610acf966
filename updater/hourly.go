package updater

import (
	"time"

	"reins/agents"
)

// glance is how often the calendar is looked at. A timer stands still while the machine sleeps,
// so an hour's timer would be late by the whole night.
const glance = time.Minute

// Run updates the agents that have the hourly update on; with none, it never wakes.
// It returns when the updater's life has ended and every install has been wound up.
func (u *Updater) Run() {
	defer u.running.Wait()
	for {
		toggled := u.toggled.Next()
		var again <-chan time.Time
		for _, agent := range u.Agents() {
			if u.Settings.Get(HourlySetting(agent.Info().ID)) == "true" {
				u.updateIfDue(agent)
				again = time.After(glance)
			}
		}
		select {
		case <-u.life.Done():
			return
		case <-toggled:
		case <-again:
		}
	}
}

func (u *Updater) updateIfDue(agent agents.Agent) {
	id := agent.Info().ID
	last := u.last(id)
	// Absolute, so that a clock that was set back does not put the check off.
	due := u.now().Sub(time.UnixMilli(last.At)).Abs() >= time.Hour || last.Waiting && !u.Busy(id)
	if !due || u.find(agent).path == "" {
		return
	}
	// It is refused if something else owns the agent, or an install runs; the card shows both.
	if done, err := u.Start(agent, ""); err == nil {
		<-done
	}
}
