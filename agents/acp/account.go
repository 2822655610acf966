package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
)

// Access implements agents.Authenticator. What a profile with a login leaves out is done by the protocol.
func (p *Profile) Access() agents.Access {
	access := p.Login
	if access.LogIn.Link == "" && access.LogIn.Hint == "" {
		return agents.Access{}
	}
	if access.Check == nil {
		access.Check = p.CheckAccount
	}
	if access.LogOut.Hint == "" {
		access.LogOut.Run = p.LogOut
	}
	return access
}

// WantsLogin reports whether err is an agent's refusal to work without a login.
func WantsLogin(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == authRequired
}

// CheckAccount asks the agent for its state, or else tries a session.
func (p *Profile) CheckAccount(ctx context.Context, launch agents.Launch) (agents.Account, error) {
	// Only this notification tells a subscription from a saved key or a gateway. It comes before the state.
	var kind atomic.Value
	conn, greeting, err := p.Connect(ctx, launch, Handlers{Notification: func(method string, params gjson.Result) {
		if method == "_auth/status_update" {
			kind.Store(params.Get("authStatus.kind").Str)
		}
	}})
	if err != nil {
		return agents.Account{}, err
	}
	defer conn.Close()
	if greeting.Get("agentCapabilities.auth.status").Exists() {
		status, err := conn.Call(ctx, "auth/status", Object{})
		if state := status.Get("state").Str; err != nil || state != "unknown" {
			if kind := kind.Load(); state == "not_required" || kind == "gateway" || kind == "external" {
				return agents.Account{OwnProvider: true}, err
			}
			return agents.Account{
				LoggedIn: state == "authenticated", Subscribed: state == "authenticated" && kind.Load() != "api_key",
				Label: status.Get("accounts.#(active==true).label").Str,
			}, err
		}
	}
	if _, err = conn.Call(ctx, "session/new", Object{"cwd": launch.Dir, "mcpServers": []Object{}}); WantsLogin(err) {
		return agents.Account{}, nil
	}
	return agents.Account{LoggedIn: true, Subscribed: true}, err
}

// LogOut is the Run of an agents.Procedure that logs out by the protocol.
func (p *Profile) LogOut(ctx context.Context, launch agents.Launch, _ func(string)) error {
	conn, _, err := p.Connect(ctx, launch, Handlers{})
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Call(ctx, "logout", Object{})
	return err
}

// emitQuota turns a quota status, pushed or asked for, into meters.
func (s *Session) emitQuota(status gjson.Result) {
	for _, pool := range status.Get("pools").Array() {
		for _, meter := range pool.Get("meters").Array() {
			var facts []string
			if used := meter.Get("usedPercent"); used.Type == gjson.Number {
				facts = append(facts, fmt.Sprintf("%.0f%% used", used.Num))
			} else if left := meter.Get("remaining"); left.Type == gjson.Number {
				facts = append(facts, strings.TrimSpace(left.String()+" "+meter.Get("unit").Str)+" left")
			} else if meter.Get("status").Str == "exceeded" {
				facts = append(facts, "used up")
			}
			if resets := meter.Get("resetsAt").Time(); !resets.IsZero() {
				facts = append(facts, "resets "+resets.In(time.Local).Format("Mon 15:04"))
			}
			name := cmp.Or(meter.Get("label").Str, meter.Get("meterId").Str)
			if group := pool.Get("label").Str; group != "" { // Pools name their meters alike.
				name = group + ": " + name
			}
			if facts != nil {
				s.Emit(agents.Meter{Name: name, Text: strings.Join(facts, ", ")})
			}
		}
	}
}
