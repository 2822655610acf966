package junie

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/notify"
	"reins/internal/proc"
)

const (
	// accountWait is how long the account may take to settle, and its models to arrive.
	accountWait = 10 * time.Second
	// loginLimit is when Junie gives up.
	loginLimit = 5 * time.Minute
	// linkPoll is how often files are read for the link, while a login is open.
	linkPoll = 200 * time.Millisecond
)

// Access implements agents.Authenticator. A provider's key adds models; only JUNIE_API_KEY replaces the account.
func (a *Agent) Access() agents.Access {
	return agents.Access{
		Check: a.checkAccount, Overriding: []string{"JUNIE_API_KEY"}, LogOut: agents.Procedure{Run: a.LogOut},
		LogIn: agents.Procedure{
			Run: a.logIn, Link: "https://junie.jetbrains.com/cli-auth?", Paste: agents.PasteAddress, Limit: loginLimit,
			Hint: "Junie showed no link. Log in below (type /account if it does not ask), then quit Junie.", Changed: a.ForgetSubscription,
		},
	}
}

// checkAccount opens a session, since Junie has no call for its state, and watches what follows.
func (a *Agent) checkAccount(ctx context.Context, launch agents.Launch) (agents.Account, error) {
	var mu sync.Mutex
	var changed notify.Signal
	var status gjson.Result
	var hasModels bool
	take := func(method string, params gjson.Result) {
		defer changed.Notify()
		mu.Lock()
		defer mu.Unlock()
		if method == "_auth/status_update" {
			status = params.Get("authStatus")
		}
		hasModels = hasModels || params.Get(`[configOptions,update.configOptions].@flatten.#(id=="model")`).Exists()
	}
	conn, _, err := a.Connect(ctx, launch, acp.Handlers{Notification: take})
	if err != nil {
		return agents.Account{}, err
	}
	defer conn.Close()
	session, err := conn.NewSession(ctx, launch.Dir)
	if acp.WantsLogin(err) {
		return agents.Account{}, nil
	} else if err != nil {
		return agents.Account{}, err
	}
	take("", session)
	for settled := time.After(accountWait); ; {
		next := changed.Next()
		mu.Lock()
		kind := status.Get("kind").Str // Old builds never say.
		account := agents.Account{LoggedIn: kind != "none", Label: status.Get("account.email").Str}
		account.Subscribed = account.LoggedIn && hasModels
		mu.Unlock()
		if account.Subscribed && kind != "" {
			return account, nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return account, ctx.Err()
		case <-settled:
			if !account.Subscribed {
				account.Label = "free model only"
			}
			return account, nil
		}
	}
}

func (a *Agent) logIn(ctx context.Context, launch agents.Launch, say func(string)) error {
	return a.WatchLogin(ctx, launch, func(_, line string) { say(line) })
}

// WatchLogin holds `authenticate` open. Where Junie puts the link is not documented, so it is looked for
// on stderr, on stdout, in the log file that stderr names, and in what Junie hands to a browser.
func (a *Agent) WatchLogin(ctx context.Context, launch agents.Launch, heard func(place, line string)) error {
	from := func(place string) func(string) { return func(line string) { heard(place, line) } }
	dir, err := os.MkdirTemp("", "reins-login-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if launch.Env, err = withoutBrowser(launch.Env, dir); err != nil {
		return err
	}
	var logPath atomic.Value
	logPath.Store("")
	sayFrame := func(_ string, params gjson.Result) { heard("a frame", strings.ReplaceAll(params.Raw, `\u0026`, "&")) }
	conn, _, err := a.Connect(ctx, launch, acp.Handlers{
		Stray: from("stdout"), Notification: sayFrame,
		Request: func(_ json.RawMessage, method string, params gjson.Result) bool {
			sayFrame(method, params)
			return false
		},
		Stderr: func(line string) {
			if _, path, ok := strings.Cut(proc.Plain(line), "): log file: "); ok {
				logPath.Store(path)
			}
			heard("stderr", line)
		},
	})
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go follow(ctx, func() string { return logPath.Load().(string) }, from("the log file"))
	go follow(ctx, func() string { return filepath.Join(dir, "opened") }, from("a browser's arguments"))
	_, err = conn.Call(ctx, "authenticate", acp.Object{"methodId": "jetbrains-account"})
	return err
}

// withoutBrowser has links written to the file "opened" in dir. The user opens them on the screen
// they are at; a browser started by Junie would also end with it.
func withoutBrowser(env proc.Env, dir string) (proc.Env, error) {
	if runtime.GOOS == "windows" {
		return env, nil
	}
	for _, name := range []string{"xdg-open", "open"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$*\" >>\"${0%/*}/opened\"\n"), 0o700); err != nil {
			return nil, err
		}
	}
	return env.With("BROWSER="+filepath.Join(dir, "xdg-open"), "PATH="+dir+":"+env.Get("PATH")), nil
}

// follow hands say each whole line of a file that may not exist yet.
func follow(ctx context.Context, path func() string, say func(string)) {
	for offset := 0; ; {
		if text, _ := os.ReadFile(path()); len(text) > offset {
			whole := text[offset : offset+bytes.LastIndexByte(text[offset:], '\n')+1]
			proc.EachLine(bytes.NewReader(whole), say)
			offset += len(whole)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(linkPoll):
		}
	}
}
