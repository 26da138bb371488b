package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"takeover/internal/handoff"
	"takeover/internal/handoff/audit"
)

const maxReplyBytes = 256 << 20

// Client is the store behind the server that HANDOFF_SERVER names.
type Client struct {
	// OnRetry, if set, is told of the first failure of a request that will be tried again.
	OnRetry func(error)

	ctx      context.Context
	base     *url.URL
	settings handoff.Settings
	log      *audit.Log
	http     *http.Client
}

// NewClient connects to nothing yet. When ctx ends, so do its requests.
func NewClient(ctx context.Context, settings handoff.Settings, log *audit.Log) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(settings.Server, "/"))
	if err != nil || base.Host == "" || base.RawQuery+base.Fragment != "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("HANDOFF_SERVER must be unset, none, or a URL such as http://127.0.0.1:1099")
	}
	return &Client{ctx: ctx, base: base, settings: settings, log: log, http: &http.Client{
		Timeout:       settings.FetchTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// WithContext returns a client whose requests end with ctx instead.
func (c *Client) WithContext(ctx context.Context) handoff.Service {
	bound := *c
	bound.ctx = ctx
	return &bound
}

type call struct {
	method, path string
	body, reply  any
	repeatable   bool // harmless if the server gets it twice
}

func (c *Client) do(call call) error {
	var body []byte
	if call.body != nil {
		body = handoff.JSON(call.body)
	}
	status, data, err := c.sendWithRetries(call, body)
	if err != nil {
		return err
	}
	if !json.Valid(data) {
		return fmt.Errorf("%w (status %d)", c.notAServer(), status)
	}
	if status == http.StatusOK {
		if call.reply != nil && json.Unmarshal(data, call.reply) != nil {
			return c.notAServer()
		}
		return nil
	}
	var failure errorReply
	_ = json.Unmarshal(data, &failure)
	switch status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge:
		return &handoff.Refusal{Kind: handoff.ErrInvalid, Message: failure.Error}
	case http.StatusConflict:
		return &handoff.Refusal{Kind: handoff.ErrKeyTaken, Message: failure.Error}
	case http.StatusNotFound:
		return &handoff.Refusal{Kind: handoff.ErrNotFound, Message: failure.Error}
	}
	return fmt.Errorf("%s answered %d: %s", c.base.Redacted(), status, failure.Error)
}

func (c *Client) notAServer() error {
	return fmt.Errorf("%s does not answer like a handoff server", c.base.Redacted())
}

func (c *Client) sendWithRetries(call call, body []byte) (status int, data []byte, err error) {
	retry := c.settings.Retry
	deadline, delay := time.Now().Add(retry.Total), min(retry.First, retry.Longest)
	for attempt := 0; ; attempt++ {
		status, data, err = c.send(call, body)
		if attempt > 0 {
			c.log.Record(audit.Event{Category: audit.Connection, Event: "reconnect_result", Success: err == nil, RetryCount: attempt})
		}
		if err == nil {
			return status, data, nil
		}
		cause := err
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			cause = wrapped.Err
		}
		if dial, ok := errors.AsType[*net.OpError](err); !call.repeatable && (!ok || dial.Op != "dial") {
			return 0, nil, fmt.Errorf("%s did not answer: %w; it may have made the change, so look before you repeat it", c.base.Redacted(), cause)
		}
		err = fmt.Errorf("cannot reach %s: %w", c.base.Redacted(), cause)
		if attempt >= retry.Count || time.Until(deadline) < delay {
			return 0, nil, err
		}
		if attempt == 0 && c.OnRetry != nil {
			c.OnRetry(err)
		}
		select {
		case <-c.ctx.Done():
			return 0, nil, err
		case <-time.After(delay):
		}
		delay = min(2*delay, retry.Longest)
		c.log.Record(audit.Event{Category: audit.Connection, Event: "reconnect_attempt", Success: true, RetryCount: attempt + 1})
	}
}

func (c *Client) send(call call, body []byte) (status int, data []byte, err error) {
	request, err := http.NewRequestWithContext(c.ctx, call.method, c.base.String()+call.path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	// A kept connection that the server has closed meanwhile would leave it unknown whether a change arrived.
	if !call.repeatable {
		c.http.CloseIdleConnections()
	}
	if token := c.token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response.StatusCode, data, err
}

// token is read for each request, as the server may start after its client.
// This machine's own token is never sent to another.
func (c *Client) token() string {
	if c.settings.Token != "" || !isLoopback(c.base) {
		return c.settings.Token
	}
	token, _ := readToken()
	return token
}
