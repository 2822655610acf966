//go:build !nogui && (cgo || !darwin)

package tray

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"reins/app/autostart"
	"reins/app/awake"
	"reins/internal/api"
	"reins/internal/settings"
)

// card is what the Agents card shows, as last fetched.
type card struct {
	agents   []api.AgentStatus
	settings []settings.Setting
}

// refreshCard fetches the card again if the event touches it.
func (t *tray) refreshCard(ctx context.Context, event api.Event) {
	if event.Epoch == "" && !slices.Contains(event.Topics, api.AgentsTopic) && !slices.Contains(event.Topics, "config") {
		return
	}
	// On a failure the menu is short until the stream reconnects.
	var c card
	c.agents, _ = api.Call[[]api.AgentStatus](ctx, t.client, http.MethodGet, "/api/agents", nil)
	c.settings, _ = api.Call[[]settings.Setting](ctx, t.client, http.MethodGet, "/api/config", nil)
	t.redraw(ctx, func() { t.card = c })
}

func (t *tray) agentsEntry(ctx context.Context) entry {
	var rows []entry
	for _, agent := range t.card.agents {
		rows = append(rows, t.agentEntry(ctx, agent))
	}
	return entry{label: "Agents", children: append(rows, separator,
		entry{label: "How Junie runs", children: []entry{
			t.choice(ctx, "Auto", "agentRun.junie", "auto"),
			t.choice(ctx, "Full session", "agentRun.junie", "acp"),
			t.choice(ctx, "One-shot runs", "agentRun.junie", "oneshot"),
		}},
		entry{label: "Keep awake", children: []entry{
			t.choice(ctx, "While tabs work", awake.Setting, awake.Working),
			t.choice(ctx, "Also on mains power", awake.Setting, awake.OnMains),
			t.choice(ctx, "Never", awake.Setting, awake.Never),
		}},
		entry{label: "Open the Agents card", click: func() { t.open(ctx, "/agents") }},
	)}
}

func (t *tray) agentEntry(ctx context.Context, agent api.AgentStatus) entry {
	post := func(action string, body any) error {
		return t.client.Do(ctx, http.MethodPost, "/api/agents/"+agent.ID+action, body)
	}
	state, install, login := agent.Login.Text, "Update now", "/login"
	if !agent.Installed {
		state, install = "not installed", "Install"
	}
	if agent.Install.Running {
		state = "installing"
	}
	row := entry{label: strings.TrimSuffix(strings.TrimSpace(agent.Name+" "+agent.Version)+": "+state, ": ")}
	if agent.Installed && agent.Login.CanLogIn {
		label := "Log in…"
		if agent.Login.Account {
			label, login = "Log out…", "/logout"
		}
		row.children = append(row.children, entry{label: label, click: func() {
			t.report(ctx, post(login, nil))
			t.open(ctx, "/agents")
		}})
	}
	if agent.Install.Managed {
		row.children = append(row.children,
			entry{label: install, click: func() { t.report(ctx, post("/install", api.InstallOrder{})) }},
			entry{label: "Update every hour", checked: new(agent.Install.Hourly), click: func() {
				t.set(ctx, "agentUpdate."+agent.ID, strconv.FormatBool(!agent.Install.Hourly))
			}})
	} else if agent.Install.Owner != "" {
		row.children = append(row.children, entry{label: "Installed by " + agent.Install.Owner})
	}
	return row
}

func (t *tray) choice(ctx context.Context, label, key, value string) entry {
	chosen := slices.ContainsFunc(t.card.settings, func(s settings.Setting) bool { return s.Key == key && s.Value == value })
	return entry{label: label, checked: &chosen, click: func() { t.set(ctx, key, value) }}
}

func (t *tray) set(ctx context.Context, key, value string) {
	t.report(ctx, t.client.Do(ctx, http.MethodPut, "/api/config/"+key, api.SettingValue{Value: value}))
}

func (t *tray) startAtLoginEntry(ctx context.Context) entry {
	return entry{label: "Start at login", checked: new(autostart.Enabled()), click: func() {
		t.report(ctx, autostart.Set(!autostart.Enabled(), t.dataDir))
		t.redraw(ctx, func() {})
	}}
}
