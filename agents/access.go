package agents

import (
	"context"
	"time"
)

// Authenticator is an agent that the user logs in to.
type Authenticator interface {
	Access() Access
}

// Access says how to log in to an agent and out again. Its launches carry none of the agent's keys.
type Access struct {
	// Check reads the state of the login, without reading a secret. Nil means that there is no login to speak of.
	Check         func(ctx context.Context, launch Launch) (Account, error)
	LogIn, LogOut Procedure
	// Overriding names the keys that the agent would bill in place of a subscription.
	Overriding []string
}

// Account is the state of a login.
type Account struct {
	LoggedIn bool `json:"loggedIn"`
	// Subscribed is set for a login with a plan of its own, which a key must not override unasked.
	Subscribed bool `json:"subscribed"`
	// OwnProvider is set if the agent works only because it is pointed at a provider of the user's, with no login.
	OwnProvider bool `json:"ownProvider"`
	// Label adds to "logged in", such as with the account's address or a limit on it.
	Label string `json:"label"`
}

// Paste names what the user brings back from the login page.
type Paste string

// What a login page ends with. A device code needs nothing brought back.
const (
	PasteCode    Paste = "code"
	PasteAddress Paste = "address"
)

// Procedure is one way of logging in or out: Run, else Command, else Terminal.
type Procedure struct {
	// Run does it, and hands say every line of text that may hold the link.
	Run func(ctx context.Context, launch Launch, say func(line string)) error
	// Command holds the arguments with which the agent's program does it. A pasted code goes to its stdin.
	Command []string
	// Link is how the link to open begins.
	Link  string
	Paste Paste
	// Limit is when the agent gives up.
	Limit time.Duration

	// Terminal holds the arguments for doing it by hand, which is also the way out if no link appears.
	Terminal []string
	// Hint says what to do in that terminal. Without one there is no terminal.
	Hint string

	// Changed is called once the account may be another, by whichever way. Optional.
	Changed func()
}
