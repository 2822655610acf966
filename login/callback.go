package login

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"reins/internal/fault"
)

// callbackDeadline covers the agent's exchange of the code, which it may do before it answers.
const callbackDeadline = 30 * time.Second

var errWrongAddress = fault.Invalid("that is not the address this login led to; " +
	"copy the whole address from the page that did not load, and paste it here")

// callbackAddress checks a pasted address against the link of this login, and returns what to fetch for it.
// Only the query is taken from the paste.
func callbackAddress(link, pasted string) (*url.URL, error) {
	pasted = strings.Join(strings.Fields(pasted), "")
	if !strings.Contains(strings.SplitN(pasted, "?", 2)[0], "://") {
		pasted = "http://" + pasted
	}
	got, err := url.Parse(pasted)
	if err != nil {
		return nil, errWrongAddress
	}
	login, err := url.Parse(link)
	if err != nil {
		return nil, errWrongAddress
	}
	target, err := url.Parse(login.Query().Get("redirect_uri"))
	if err != nil {
		return nil, errWrongAddress
	}
	query, state := got.Query(), login.Query().Get("state")
	sameListener := isLoopback(got) && isLoopback(target) && got.Port() == target.Port()
	sameLogin := state != "" && len(query["state"]) == 1 && query.Get("state") == state
	if !sameListener || !sameLogin || query.Get("code") == "" && query.Get("error") == "" {
		return nil, errWrongAddress
	}
	target.RawQuery = query.Encode()
	return target, nil
}

func isLoopback(address *url.URL) bool {
	host := address.Hostname()
	return address.Scheme == "http" && address.User == nil &&
		(strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback())
}

// deliver does what the browser would have done on the workstation. It uses no proxy and follows no redirect.
func deliver(ctx context.Context, address *url.URL) error {
	ctx, cancel := context.WithTimeout(ctx, callbackDeadline)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return errWrongAddress
	}
	response, err := (&http.Transport{DisableKeepAlives: true, DialContext: dialLoopback}).RoundTrip(request)
	if err != nil {
		return fault.Unavailable("the agent did not take the address (%w); start the login again", err)
	}
	return response.Body.Close()
}

// dialLoopback tries both families, since the agent may listen on either.
func dialLoopback(ctx context.Context, network, address string) (conn net.Conn, err error) {
	_, port, _ := net.SplitHostPort(address)
	for _, host := range []string{"127.0.0.1", "::1"} {
		if conn, err = new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(host, port)); err == nil {
			break
		}
	}
	return conn, err
}
