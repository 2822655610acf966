package push

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"reins/internal/plain"
)

// maxReason is enough of a service's answer to hold its name for the error, such as Apple's BadJwtToken.
const maxReason = 200

// errFinal marks a refusal that trying again cannot mend.
var errFinal = errors.New("it was refused")

// busyError is a refusal for now. The service may say for how long (RFC 8030, section 8.4).
type busyError struct {
	error
	wait time.Duration
}

func askedToWait(err error) time.Duration {
	busy, _ := errors.AsType[busyError](err)
	return busy.wait
}

func refusal(response *http.Response) error {
	status, host := response.StatusCode, response.Request.URL.Host
	if status < http.StatusMultipleChoices {
		return nil
	}
	if status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return busyError{fmt.Errorf("%s is busy (%s)", host, response.Status), retryAfter(response.Header.Get("Retry-After"))}
	}
	reason, _ := io.ReadAll(io.LimitReader(response.Body, maxReason)) // the status alone will do
	return fmt.Errorf("%w by %s (%s)", errFinal, host, plain.Line(response.Status+" "+string(reason), maxReason))
}

// retryAfter reads seconds or a date. Anything else gives no wait.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, _ := http.ParseTime(header)
	return max(time.Until(date), 0)
}

// withoutAddress keeps a push address or an ntfy topic, which are secrets, out of the log.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
