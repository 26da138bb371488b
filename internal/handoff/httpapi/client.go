package httpapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"takeover/internal/handoff"
)

// The methods in this file implement [handoff.Service]. Secrets are removed before
// they are sent, since the server may be one that does not redact.

// segment escapes dots too, so that no key can name another route.
func segment(s string) string { return "/" + strings.ReplaceAll(url.PathEscape(s), ".", "%2E") }

func (c *Client) doKey(key string, call call) error {
	if err := handoff.RequireKey(key); err != nil {
		return err
	}
	if strings.Trim(key, ".") == "" {
		return handoff.Invalid("key", "%q is not a key", key) // some servers decode dots before they route
	}
	call.path = "/handoff" + segment(key) + call.path
	return c.do(call)
}

func checkUTF8(field, value string) error {
	if !utf8.ValidString(value) {
		return handoff.Invalid(field, "the %s is not UTF-8, so a server would get it garbled; convert it first", field)
	}
	return nil
}

func (c *Client) Save(request handoff.SaveRequest) (handoff.Receipt, error) {
	if err := checkUTF8("conversation", request.Conversation); err != nil {
		return handoff.Receipt{}, err
	}
	redacted := request.Redact()
	reply := receiptReply{Receipt: handoff.Receipt{Key: request.Key, Title: request.Title, ConversationBytes: len(request.Conversation)}}
	err := c.do(call{method: http.MethodPost, path: "/handoff", body: request, reply: &reply, repeatable: true})
	if err == nil && reply.Message == "" || errors.Is(err, handoff.ErrNotFound) {
		err = c.notAServer()
	}
	reply.Redacted += redacted
	return reply.Receipt, err
}

func (c *Client) Append(request handoff.AppendRequest) (handoff.Receipt, error) {
	if err := checkUTF8("chunk", request.Chunk); err != nil {
		return handoff.Receipt{}, err
	}
	redacted := request.Redact()
	var receipt handoff.Receipt
	err := c.doKey(request.Key, call{method: http.MethodPost, path: "/append", body: request, reply: &receipt})
	receipt.Redacted += redacted
	return receipt, err
}

func (c *Client) Merge(request handoff.MergeRequest) (handoff.Receipt, error) {
	redacted := request.Redact()
	var reply mergeReply
	err := c.do(call{method: http.MethodPost, path: "/handoff/merge", body: request, reply: &reply})
	reply.Key = reply.MergedKey
	reply.Redacted += redacted
	return reply.Receipt, err
}

func (c *Client) AddComment(request handoff.CommentRequest) (handoff.CommentReceipt, error) {
	redacted := request.Redact()
	var receipt handoff.CommentReceipt
	err := c.doKey(request.Key, call{method: http.MethodPost, path: "/comments", body: request, reply: &receipt})
	receipt.Redacted += redacted
	return receipt, err
}

func (c *Client) DeleteComment(key, id string) error {
	if strings.Trim(id, ".") == "" {
		return handoff.Invalid("comment_id", "%q is not a comment's id", id)
	}
	return c.doKey(key, call{method: http.MethodDelete, path: "/comments" + segment(id)})
}

func (c *Client) Load(key string, maxMessages int) (saved handoff.Handoff, err error) {
	query := ""
	if maxMessages > 0 {
		query = "?max_messages=" + strconv.Itoa(maxMessages)
	}
	err = c.doKey(key, call{method: http.MethodGet, path: query, reply: &saved, repeatable: true})
	saved.CommentCount = len(saved.Comments)
	return saved, err
}

func (c *Client) get(path string, reply any) error {
	return c.do(call{method: http.MethodGet, path: path, reply: reply, repeatable: true})
}

func (c *Client) List() (infos []handoff.Info, err error) {
	err = c.get("/handoff", &infos)
	return infos, err
}

func (c *Client) Search(filter handoff.Filter) (infos []handoff.Info, err error) {
	err = c.do(call{method: http.MethodPost, path: "/handoff/search", body: filter, reply: &infos, repeatable: true})
	return infos, err
}

func (c *Client) Stats() (stats handoff.Stats, err error) {
	err = c.get("/stats", &stats)
	return stats, err
}

func (c *Client) Trash() (removed []handoff.Removed, err error) {
	err = c.get("/trash", &removed)
	return removed, err
}

func purgeQuery(purge bool) string {
	if purge {
		return "?purge=true"
	}
	return ""
}

func (c *Client) Clear(key string, purge bool) error {
	return c.doKey(key, call{method: http.MethodDelete, path: purgeQuery(purge)})
}

func (c *Client) ClearAll(purge bool) (int, error) {
	var reply countReply
	err := c.do(call{method: http.MethodDelete, path: "/handoff" + purgeQuery(purge), reply: &reply})
	return reply.Count, err
}

func (c *Client) Restore(key string, version int, replace bool) (receipt handoff.Receipt, err error) {
	err = c.doKey(key, call{method: http.MethodPost, path: fmt.Sprintf("/restore?version=%d&replace=%t", version, replace), reply: &receipt})
	return receipt, err
}

func (c *Client) Reopen() error {
	c.http.CloseIdleConnections()
	var health healthReply
	if err := c.get("/", &health); err != nil || health.Name != serverName {
		return cmp.Or(err, c.notAServer())
	}
	return nil
}
