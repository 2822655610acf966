package auth

import "context"

// Scope says which routes a caller may use.
type Scope string

// The scopes. The zero value reaches nothing.
const (
	// Full reaches every route.
	Full Scope = "full"
	// Team reaches only the routes under /api/team/.
	Team Scope = "team"
)

const (
	// OwnerID is the caller on the Unix socket.
	OwnerID = "owner"
	// DesktopID is any browser that signed in for this run only.
	DesktopID = "desktop"
)

// Caller is who makes a request.
type Caller struct {
	ID    string
	Name  string
	Scope Scope
}

type callerKey struct{}

// CallerOf returns who makes the request that ctx belongs to.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

func withCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}
