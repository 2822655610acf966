package main

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"
)

const (
	firstCallbackPort, lastCallbackPort = 62345, 62364
	loginTimeout                        = 5 * time.Minute
	licenceFailure                      = `Junie: {"type":"NO_LICENSE","message":"No active JetBrains AI subscription found.","additionalInfo":null}`
)

func providerKey() string {
	var key string
	for _, provider := range []string{"OPENAI", "ANTHROPIC", "GOOGLE", "GROK", "META", "OPENROUTER", "LITELLM"} {
		key = cmp.Or(key, os.Getenv("JUNIE_"+provider+"_API_KEY"))
	}
	return key
}

func anyKey() string { return cmp.Or(os.Getenv("JUNIE_API_KEY"), providerKey()) }

// badKey is true for the key "bad", which logs in and then fails the first turn.
func badKey() bool { return anyKey() == "bad" }

func loggedIn() bool { return anyKey() != "" || !on("LOGGED_OUT") }

func setLoggedIn(in bool) {
	replaceFile(inHome("standin", "LOGGED_OUT"), []byte(map[bool]string{true: "0", false: "1"}[in]))
}

// noSubscription is the form in which its lack shows, or "" with a subscription or a provider's key.
func noSubscription() string {
	if providerKey() != "" {
		return ""
	}
	return setting("NO_SUBSCRIPTION")
}

func refusePrompt() *rpcError {
	if !loggedIn() {
		return &rpcError{Code: -32603, Message: "401 Unauthorized: Missing required header: Authorization"}
	}
	switch noSubscription() {
	case "model_not_available":
		return (&rpcError{Code: -32002, Message: "The selected model is not available"}).because("model_not_available")
	case "no_model_provider":
		return (&rpcError{Code: -32012, Message: "No model provider is available for the selected model"}).because("no_model_provider")
	case "error":
		return &rpcError{Code: -32603, Message: licenceFailure}
	}
	return nil
}

func (t *turn) failWithoutSubscription() {
	switch form := noSubscription(); {
	case badKey():
		t.fail("access", "Authorization failed")
	case form == "failure":
		t.fail("access", "No active JetBrains AI subscription was found for this account.")
	case form == "chunk":
		t.chunk(newID(), "", licenceFailure)
		fallthrough
	case form != "":
		t.failure = licenceFailure
	}
}

func (s *session) announceAccount() {
	if oldBuild() {
		return
	}
	announce := func(status object) { notify("_auth/status_update", object{"sessionId": s.id, "authStatus": status}) }
	status := object{"kind": "account", "label": "JetBrains Account", "account": object{"email": "stand-in@example.com"}}
	if anyKey() != "" {
		status = object{"kind": "api_key", "label": "API key"}
	}
	if settling := duration("ACCOUNT_DELAY", 0); settling > 0 {
		announce(object{"kind": "none", "label": "Not logged in"})
		time.AfterFunc(settling, func() { announce(status) })
		return
	}
	announce(status)
}

// authenticate stays open until a browser, or anything else, gets the callback address.
func authenticate(r request) {
	if r.get("methodId") != "jetbrains-account" {
		r.refuse(invalidParams("Unknown authentication method: %s", r.get("methodId")))
		return
	}
	listener := listenForCallback()
	secret, done := newID(), make(chan struct{}, 1)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.FormValue("state") != secret || req.FormValue("code") == "" {
			http.Error(w, "wrong state or code", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Length", "0")
		w.Header().Set("Location", "https://junie.jetbrains.com/cli-auth-complete")
		w.WriteHeader(http.StatusFound)
		_ = http.NewResponseController(w).Flush()
		done <- struct{}{}
	})}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	showLink(fmt.Sprintf("https://junie.jetbrains.com/cli-auth?client_id=junie-cli&scope=offline_access+openid+jb-authn-service"+
		"&state=%s&code_challenge=%s&redirect_uri=http://localhost:%d", secret, newID(), listener.Addr().(*net.TCPAddr).Port))
	select {
	case <-done:
		setLoggedIn(true)
		r.reply(object{})
	case <-time.After(duration("LOGIN_TIMEOUT", loginTimeout)):
		r.refuse(&rpcError{Code: -32603, Message: "Authentication timed out"})
	}
}

func listenForCallback() net.Listener {
	host := "127.0.0.1"
	if on("CALLBACK_IPV6") {
		host = "[::1]"
	}
	for port := firstCallbackPort; ; port++ {
		listener, err := net.Listen("tcp", fmt.Sprintf("%s:%d", host, port))
		if err == nil || port == lastCallbackPort {
			return must(listener, err)
		}
	}
}

func showLink(link string) {
	text := "Open this link to log in: " + link
	switch cmp.Or(setting("LINK"), "log") {
	case "log":
		logLine(text)
	case "stderr":
		fmt.Fprintln(os.Stderr, text)
	case "stdout":
		emit([]byte(text + "\n"))
	case "wrapped":
		fmt.Fprintf(os.Stderr, "Open this link to log in:\n  %s\n  %s\n  %s\n\n", link[:76], link[76:152], link[152:])
	case "browser":
		// Only a browser that the caller named: never the desktop's own.
		if browser := os.Getenv("BROWSER"); browser != "" {
			_ = exec.Command(browser, link).Run()
		}
	}
}
