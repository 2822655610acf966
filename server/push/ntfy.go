package push

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"reins/internal/api"
	"reins/server/auth"
)

const ntfyKey = "ntfyUrl"

func checkNtfy(value string) error {
	u, err := url.Parse(value)
	if value == "" || err == nil && u.Host != "" && strings.Trim(u.Path, "/") != "" &&
		(u.Scheme == "https" || u.Scheme == "http" && auth.Loopback(nil, u.Hostname())) {
		return nil
	}
	return errors.New("give a topic's https address, such as https://ntfy.sh/a-name-nobody-can-guess")
}

// sendNtfy says only what kind of thing happened: the ntfy server, and whoever
// guesses the topic, can read it.
func (s *Service) sendNtfy(ctx context.Context, alert api.Alert) error {
	address := s.settings.Get(ntfyKey)
	if address == "" {
		return fmt.Errorf("%w, as no ntfy address is set", errFinal)
	}
	text, priority := "An agent needs you", "high"
	if alert.Item == "" {
		text, priority = map[string]string{"finished": "A turn has finished", "failed": "A turn has failed", "test": "Alerts work"}[alert.Kind], "default"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(text))
	if err != nil {
		return withoutAddress(err)
	}
	request.Header.Set("Title", "Reins")
	request.Header.Set("Priority", priority)
	response, err := s.client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer func() { _ = response.Body.Close() }()
	return refusal(response)
}
