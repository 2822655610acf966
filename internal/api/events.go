package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"

	"reins/internal/transcript"
)

// Subscription says what a client holds and wants to follow.
type Subscription struct {
	Epoch   string `json:"epoch,omitempty" doc:"The revisions below count only if this is the server's epoch"`
	TabsRev int64  `json:"tabsRev,omitempty"`
	Tab     string `json:"tab,omitempty" doc:"Also follow this tab's transcript"`
	Rev     int64  `json:"rev,omitempty" doc:"Of that transcript; 0 asks for its last page"`
	Whole   bool   `json:"whole,omitempty" doc:"Send items in full, and never a reset in place of a long backlog"`
	Gzip    bool   `json:"gzip,omitempty" doc:"Send a large event under the name gzip, with its data compressed and in base64"`
}

// Event is one server-sent event. An empty one is a heartbeat.
type Event struct {
	Epoch string `json:"epoch,omitempty" doc:"In the first event. If it is new to you, the next list of tabs is complete."`
	Build string `json:"build,omitempty" doc:"In the first event: changes when the page's files do"`

	Tabs    []Tab `json:"tabs,omitempty" doc:"Those that changed. The followed tab is here even if closed."`
	TabsRev int64 `json:"tabsRev,omitempty"`

	Changes *transcript.Changes `json:"changes,omitempty"`
	Detail  *TabDetail          `json:"detail,omitempty"`

	Topics []string `json:"topics,omitempty" doc:"State to fetch again, such as devices or agents. Fetch it after a reconnect too."`
}

// Events follows the app until ctx ends or the stream breaks, which is the last error.
func (c *Client) Events(ctx context.Context, subscription Subscription) iter.Seq2[Event, error] {
	return Stream[Event](ctx, c, "/api/events", subscription)
}

// Stream is Events for any route that answers with server-sent events.
func Stream[T any](ctx context.Context, c *Client, path string, request any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		body, err := c.Open(ctx, http.MethodPost, path, request)
		if err != nil {
			yield(none, err)
			return
		}
		defer func() { _ = body.Close() }()
		for lines := bufio.NewReader(body); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				yield(none, errors.New("the connection to Reins ended"))
				return
			}
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
				var event T
				if err := json.Unmarshal(data, &event); !yield(event, err) || err != nil {
					return
				}
			}
		}
	}
}
