package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"reins/internal/home"
)

// ErrNotRunning means that no Reins answers for this data folder.
var ErrNotRunning = errors.New("reins is not running; start it with `reins`, or `reins serve` where there is no display")

// Client calls the HTTP API. Errors that the server reports are *Problem.
type Client struct {
	HTTP *http.Client
	// Base is the server's address, with no slash at the end.
	Base string
	// Token is the bearer token. The socket needs none.
	Token string
}

// NewClient returns a client for the app that runs in a data folder.
func NewClient(dataDir string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := home.Dial(ctx, dataDir)
		if err != nil {
			return nil, ErrNotRunning
		}
		return conn, nil
	}
	return &Client{HTTP: &http.Client{Transport: &http.Transport{DialContext: dial}}, Base: "http://localhost"}
}

// Open sends a request and returns the reply's body. The request's body is nil, an
// io.Reader, or a value to send as JSON.
func (c *Client) Open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	content, raw := body.(io.Reader)
	contentType := "application/octet-stream"
	if !raw && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content, contentType = bytes.NewReader(encoded), "application/json"
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Base+path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := c.HTTP.Do(request)
	if errors.Is(err, ErrNotRunning) {
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	problem := &Problem{Status: response.StatusCode}
	if json.NewDecoder(response.Body).Decode(problem) != nil || problem.Message == "" {
		problem.Message = fmt.Sprintf("%s %s: %s", method, path, response.Status)
	}
	return nil, problem
}

// Do sends a request whose reply does not matter.
func (c *Client) Do(ctx context.Context, method, path string, body any) error {
	reply, err := c.Open(ctx, method, path, body)
	if err != nil {
		return err
	}
	return reply.Close()
}

// Call sends a request and decodes its reply.
func Call[T any](ctx context.Context, c *Client, method, path string, body any) (T, error) {
	var result T
	reply, err := c.Open(ctx, method, path, body)
	if err != nil {
		return result, err
	}
	defer func() { _ = reply.Close() }()
	err = json.NewDecoder(reply).Decode(&result)
	return result, err
}
