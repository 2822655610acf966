package acp

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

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
	if announces(greeting, "auth.status") {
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
	if _, err = conn.NewSession(ctx, launch.Dir); WantsLogin(err) {
		return agents.Account{}, nil
	}
	return agents.Account{LoggedIn: true, Subscribed: true}, err
}

// LogOut is the Run of an agents.Procedure that logs out by the protocol.
func (p *Profile) LogOut(ctx context.Context, launch agents.Launch, _ func(string)) error {
	conn, greeting, err := p.Connect(ctx, launch, Handlers{})
	if err != nil {
		return err
	}
	defer conn.Close()
	if !announces(greeting, "auth.logout") {
		return fmt.Errorf("this version of %s cannot be logged out from here; log out in its own terminal", p.About.Name)
	}
	_, err = conn.Call(ctx, "logout", Object{})
	return err
}
