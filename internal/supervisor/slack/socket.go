package slack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"

	api "github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
)

// pacer spaces out requests for a connection. The library retries at once after
// a link that opens and drops, and waits up to five minutes after an outage.
type pacer struct {
	next    time.Time
	backoff time.Duration
}

func (p *pacer) Do(request *http.Request) (*http.Response, error) {
	if time.Since(p.next) > maxBackoff {
		p.backoff = 0
	}
	if !sleep(request.Context(), time.Until(p.next)) {
		return nil, request.Context().Err()
	}
	p.backoff = min(max(2*p.backoff, minBackoff), maxBackoff)
	p.next = time.Now().Add(p.backoff)
	return (&http.Client{Timeout: callWait}).Do(request)
}

// listen keeps a Socket Mode connection open until ctx ends.
func (b *Bridge) listen(ctx context.Context) {
	client := newClient(b.settings, &pacer{})
	for ctx.Err() == nil {
		if err := b.connect(ctx, client); isRefusal(err) {
			b.report(fmt.Errorf("cannot connect with the app-level token: %w", err))
		}
	}
}

// connect returns when an attempt to connect has failed.
func (b *Bridge) connect(ctx context.Context, client *api.Client) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	socket := socketmode.New(client, socketmode.OptionLog(log.New(io.Discard, "", 0)))
	ended := make(chan error, 1)
	go func() { ended <- socket.RunContext(ctx) }()
	for {
		select {
		case runErr := <-ended:
			if err == nil {
				err = runErr
			}
			return err
		case event := <-socket.Events:
			switch data := event.Data.(type) {
			case *api.ConnectionErrorEvent:
				// The library waits out a Retry-After by itself.
				if _, limited := errors.AsType[*api.RateLimitedError](data.ErrorObj); !limited {
					err = data.ErrorObj
					cancel()
				}
			case *socketmode.ErrorBadMessage: // of a kind that the library does not know
				event.Request = &socketmode.Request{}
				_ = json.Unmarshal(data.Message, event.Request)
			}
			if request := event.Request; request != nil {
				if request.EnvelopeID != "" {
					_ = socket.AckCtx(ctx, request.EnvelopeID, nil)
				}
				b.receive(request)
			}
		}
	}
}
