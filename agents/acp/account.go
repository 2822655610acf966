package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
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
		access.Check = p.checkAccount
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

func (p *Profile) checkAccount(ctx context.Context, launch agents.Launch) (agents.Account, error) {
	conn, greeting, err := p.Connect(ctx, launch, Handlers{})
	if err != nil {
		return agents.Account{}, err
	}
	defer conn.Close()
	if greeting.Get("agentCapabilities.auth.status").Exists() {
		status, err := conn.Call(ctx, "auth/status", Object{})
		if state := status.Get("state").Str; err != nil || state != "unknown" {
			account := agents.Account{Subscribed: state == "authenticated", Label: status.Get("accounts.#(active==true).label").Str}
			account.LoggedIn = account.Subscribed || state == "not_required"
			return account, err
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
