package push

import (
	"context"
	"crypto/ecdh"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	webpush "github.com/SherClockHolmes/webpush-go"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/server/auth"
)

const (
	// subject must be a public https address, or Apple refuses the push. Reins has
	// no operator to name, and the user's own address is not the push service's business.
	subject = "https://www.rfc-editor.org/rfc/rfc8292"
	// pushBytes is what every push is padded to. RFC 8030 promises room for the library's 4,096,
	// but Firefox on Android is answered 413 above about 2,800.
	pushBytes = 2048
	keysFact  = "pushKeys"
)

type keyPair struct{ Private, Public string }

// keys are made on first use and then kept, as every subscription is tied to them.
func (s *Service) keys() (keys keyPair, err error) {
	s.keysMu.Lock()
	defer s.keysMu.Unlock()
	if keys = settings.Recall[keyPair](s.settings, keysFact); keys.Private != "" {
		return keys, nil
	}
	if keys.Private, keys.Public, err = webpush.GenerateVAPIDKeys(); err != nil {
		return keys, err
	}
	return keys, s.settings.Remember(keysFact, keys)
}

// Setup describes push for the caller of ctx.
func (s *Service) Setup(ctx context.Context) (api.AlertSetup, error) {
	device := auth.CallerOf(ctx).ID
	keys, keysErr := s.keys()
	subscription, err := s.subscription(ctx, device)
	return api.AlertSetup{Paired: s.auth.IsPaired(device), PublicKey: keys.Public, Endpoint: subscription.Endpoint}, errors.Join(keysErr, err)
}

// Subscribe replaces the subscription of the caller of ctx. One for each device
// keeps a phone that has moved address from getting every alert twice.
func (s *Service) Subscribe(ctx context.Context, subscription api.PushSubscription) error {
	device := auth.CallerOf(ctx).ID
	if !s.auth.IsPaired(device) {
		return fault.Conflict("push is for paired devices; this browser gets the desktop's own notifications")
	}
	if endpoint, err := url.Parse(subscription.Endpoint); err != nil || endpoint.Scheme != "https" || endpoint.Host == "" {
		return fault.Invalid("the browser's push address is not https; turn alerts off and on again")
	}
	decode := func(text string) []byte {
		decoded, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "=")) // a bad one has the wrong length
		return decoded
	}
	if _, err := ecdh.P256().NewPublicKey(decode(subscription.P256dh)); err != nil || len(decode(subscription.Auth)) != 16 {
		return fault.Invalid("the browser's push keys are not valid; turn alerts off and on again")
	}
	return s.db.Exec(ctx, "INSERT OR REPLACE INTO push_subscriptions VALUES (?, ?, ?, ?)", device, subscription.Endpoint, subscription.P256dh, subscription.Auth)
}

// Unsubscribe ends push for the caller of ctx.
func (s *Service) Unsubscribe(ctx context.Context) error {
	return s.db.Exec(ctx, "DELETE FROM push_subscriptions WHERE device = ?", auth.CallerOf(ctx).ID)
}

// subscription returns the zero value if a device has none.
func (s *Service) subscription(ctx context.Context, device string) (found webpush.Subscription, err error) {
	err = s.db.Read.QueryRowContext(ctx, "SELECT endpoint, p256dh, auth FROM push_subscriptions WHERE device = ?", device).
		Scan(&found.Endpoint, &found.Keys.P256dh, &found.Keys.Auth)
	if errors.Is(err, sql.ErrNoRows) {
		return found, nil
	}
	return found, err
}

func (s *Service) subscribedDevices(ctx context.Context) ([]string, error) {
	return store.Column[string](ctx, s.db, "SELECT device FROM push_subscriptions")
}

// pushTo looks the device up at each try, so that one revoked meanwhile gets nothing.
func (s *Service) pushTo(device string) channel {
	return channel{device, func(ctx context.Context, alert api.Alert) error {
		subscription, err := s.subscription(ctx, device)
		if err != nil {
			return err
		}
		if subscription.Endpoint == "" || !s.auth.IsPaired(device) {
			return fmt.Errorf("%w, as alerts are off on this device", errFinal)
		}
		return s.sendPush(ctx, subscription, alert)
	}}
}

func (s *Service) sendPush(ctx context.Context, subscription webpush.Subscription, alert api.Alert) error {
	keys, keysErr := s.keys()
	payload, err := json.Marshal(alert)
	if err := errors.Join(keysErr, err); err != nil {
		return err
	}
	// A newer alert for a tab replaces one that still waits at the push service.
	topic := sha256.Sum256([]byte(alert.Tab))
	response, err := webpush.SendNotificationWithContext(ctx, payload, &subscription, &webpush.Options{
		HTTPClient: reusingSignatures{s.client, &s.signed}, RecordSize: pushBytes, Subscriber: subject, VAPIDPublicKey: keys.Public, VAPIDPrivateKey: keys.Private,
		TTL: int(alertLife.Seconds()), Urgency: webpush.UrgencyHigh, Topic: base64.RawURLEncoding.EncodeToString(topic[:24]),
	})
	if err != nil {
		return withoutAddress(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusGone {
		return errors.Join(fmt.Errorf("%w, as the subscription has ended; opening Reins on that device renews it", errFinal),
			s.db.Exec(ctx, "DELETE FROM push_subscriptions WHERE endpoint = ?", subscription.Endpoint))
	}
	return refusal(response)
}
