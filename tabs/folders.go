package tabs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// maxRecentFolders fits a phone's screen.
const maxRecentFolders = 8

// choices is what was last used in a folder.
type choices struct {
	Agent  string       `json:"agent"`
	Level  agents.Level `json:"level"`
	Model  string       `json:"model"`
	Effort string       `json:"effort"`
	Run    agents.Run   `json:"run"`
}

func (m *Manager) rememberChoices(tab api.Tab) error {
	return m.settings.Remember("choices/"+tab.Dir, choices{tab.Agent, tab.Level, tab.Model, tab.Effort, tab.Run})
}

// RecentFolders returns the folders of the latest tabs that still exist.
func (m *Manager) RecentFolders() []string {
	tabs, _ := m.board.list(func(boardEntry) bool { return true })
	folders := []string{}
	for _, tab := range tabs {
		if len(folders) < maxRecentFolders && !slices.Contains(folders, tab.Dir) {
			if _, err := workspace.Folder(tab.Dir); err == nil {
				folders = append(folders, tab.Dir)
			}
		}
	}
	return folders
}

// Setup returns what a new tab in a folder would start with. With no agent given, it picks one.
func (m *Manager) Setup(dir, agentID string) (api.FolderSetup, error) {
	dir, err := workspace.Folder(dir)
	if err != nil {
		return api.FolderSetup{}, err
	}
	last := settings.Recall[choices](m.settings, "choices/"+dir)
	if agentID = cmp.Or(agentID, last.Agent); agentID == "" {
		agentID = m.defaultAgent()
	}
	agent, err := m.catalog.Find(agentID)
	if err != nil {
		return api.FolderSetup{}, err
	}
	setup := api.FolderSetup{Dir: dir, Agent: agentID, Settings: agents.Settings{Level: cmp.Or(last.Level, agents.Ask)}}
	if setup.Run = m.catalog.ChooseRun(agent, "", setup.Settings); agentID == last.Agent && setup.Run == last.Run {
		setup.Model, setup.Effort = last.Model, last.Effort
	}
	setup.Loads, setup.Fingerprint, setup.Trusted, err = m.trust(agent, dir)
	return setup, err
}

// defaultAgent is that of the latest tab, or else the best one that is installed.
func (m *Manager) defaultAgent() string {
	if tabs, _ := m.board.list(func(boardEntry) bool { return true }); len(tabs) > 0 {
		return tabs[0].Agent
	}
	all := m.catalog.All()
	slices.SortStableFunc(all, func(a, b agents.Agent) int { return b.Info().Preference - a.Info().Preference })
	installed := slices.IndexFunc(all, func(agent agents.Agent) bool { _, err := m.catalog.Locate(agent); return err == nil })
	return all[max(installed, 0)].Info().ID
}

func trustName(agent, dir string) string { return "trust/" + agent + "/" + dir }

// Loader is the part of an agent that trust depends on.
type Loader interface {
	Info() agents.Info
	Loads(dir string) ([]agents.Load, error)
}

// CheckTrust refuses a folder as a new tab would, with no need for the running app.
func CheckTrust(saved *settings.Settings, agent Loader, dir string) error {
	return (&Manager{settings: saved}).requireTrust(agent, dir, false)
}

func (m *Manager) trust(agent Loader, dir string) (loads []agents.Load, fingerprint string, trusted bool, err error) {
	if loads, err = agent.Loads(dir); err != nil {
		return nil, "", false, fault.Invalid("cannot tell what %s would run in %s: %w", agent.Info().Name, dir, err)
	}
	hash := sha256.New()
	for _, load := range loads {
		_, _ = fmt.Fprintf(hash, "%q", []string{load.File, load.Name, load.Runs, load.Source})
	}
	fingerprint = hex.EncodeToString(hash.Sum(nil))
	return loads, fingerprint, len(loads) == 0 || fingerprint == settings.Recall[string](m.settings, trustName(agent.Info().ID, dir)), nil
}

// Trust records that the user trusts what they were shown.
func (m *Manager) Trust(grant api.TrustGrant) error {
	setup, err := m.Setup(grant.Dir, grant.Agent)
	if err != nil {
		return err
	}
	if setup.Fingerprint != grant.Fingerprint {
		return fault.Conflict("what this folder would run has changed since it was shown; look at it again")
	}
	return m.settings.Remember(trustName(setup.Agent, setup.Dir), setup.Fingerprint)
}

// requireTrust refuses a folder whose present contents the user has not trusted, unless they do so now.
func (m *Manager) requireTrust(agent Loader, dir string, grant bool) error {
	loads, fingerprint, trusted, err := m.trust(agent, dir)
	if err != nil || trusted {
		return err
	}
	if grant {
		return m.settings.Remember(trustName(agent.Info().ID, dir), fingerprint)
	}
	var list strings.Builder
	for _, load := range loads {
		fmt.Fprintf(&list, "\n  %s (%s): %s", load.Name, load.File, load.Runs)
	}
	return fault.Forbidden("%w", &agents.Failure{Remedy: transcript.Trust, Text: fmt.Sprintf(
		"%s would load these from %s without asking:%s\nTrust the folder to go on (--trust on the command line).", agent.Info().Name, dir, list.String())})
}
