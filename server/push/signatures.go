package push

import (
	"net/http"
	"sync"
	"time"
)

// signatureLife is over the hour within which Apple asks for no new VAPID token, and well within the 12 that one lasts.
const signatureLife = 2 * time.Hour

type signature struct {
	header string
	made   time.Time
}

// signatures holds the Authorization header in use with each push service.
type signatures struct {
	mu     sync.Mutex
	byHost map[string]signature
}

// reusingSignatures replaces the token that the library signs anew for every push.
type reusingSignatures struct {
	client *http.Client
	*signatures
}

func (r reusingSignatures) Do(request *http.Request) (*http.Response, error) {
	host := request.URL.Host
	r.mu.Lock()
	// A token expires by the wall clock, and the monotonic one stands still while a laptop sleeps.
	now := time.Now().Round(0)
	if r.byHost == nil {
		r.byHost = map[string]signature{}
	}
	if now.Sub(r.byHost[host].made).Abs() > signatureLife {
		r.byHost[host] = signature{request.Header.Get("Authorization"), now}
	}
	request.Header.Set("Authorization", r.byHost[host].header)
	r.mu.Unlock()
	return r.client.Do(request) //nolint:gosec // the address is the paired browser's own push service
}
