package slack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"

	api "github.com/slack-go/slack"

	"takeover/internal/config"
)

// Finding is something wrong with the Slack set-up.
type Finding struct{ Problem, Fix string }

func (f Finding) Error() string { return f.Problem + "; " + f.Fix }

// botScopes are those in docs/slack-manifest.json.
func botScopes() []string { return []string{"chat:write", "im:history", "reactions:write"} }

// Configured reports whether any Slack setting has been made.
func Configured(s config.Slack) bool {
	return s.Team != "" || len(s.Users) > 0 || s.BotToken != "" || s.AppToken != ""
}

// Check examines the settings and, if they are well formed, asks Slack about
// the tokens. It opens no socket, so it takes no message from a running bridge.
func Check(ctx context.Context, s config.Slack) []Finding {
	if findings := checkSettings(s); len(findings) > 0 {
		return findings
	}
	client := newClient(s, http.DefaultClient)
	findings, err := checkBot(ctx, client, s)
	if err == nil {
		if _, _, err = client.StartSocketModeContext(ctx); isRefusal(err) {
			return append(findings, Finding{
				fmt.Sprintf("Slack refused the app-level token (%v)", err),
				"make one with the scope connections:write, under Basic Information",
			})
		}
	}
	if err != nil {
		findings = append(findings, Finding{"cannot reach Slack: " + conceal(s, err.Error()), "check the network and try again"})
	}
	return findings
}

// Validate says what is wrong with the settings, without asking Slack.
func Validate(s config.Slack) error { return asError(checkSettings(s)) }

func asError(findings []Finding) (err error) {
	for _, finding := range findings {
		err = errors.Join(err, finding)
	}
	return err
}

func checkSettings(s config.Slack) (findings []Finding) {
	file, _ := config.File()
	wrong := func(problem, key, what string) {
		findings = append(findings, Finding{problem, fmt.Sprintf("set slack.%s in %s to %s", key, file, what)})
	}
	if !strings.HasPrefix(s.BotToken, "xoxb-") {
		wrong("there is no Slack bot token", "bot_token", "the token that begins xoxb-")
	}
	if !strings.HasPrefix(s.AppToken, "xapp-") {
		wrong("there is no Slack app-level token", "app_token", "the token that begins xapp-")
	}
	if !isID(s.Team, "TE") {
		wrong("there is no Slack workspace ID", "team", "an ID such as T0123456789")
	}
	if len(s.Users) == 0 {
		wrong("no Slack user is allowed", "users", "a list of member IDs, such as [U0123456789]")
	}
	for _, user := range s.Users {
		if !isID(user, "UW") {
			wrong(fmt.Sprintf("%q is not a Slack member ID", conceal(s, user)), "users", `what "Copy member ID" in a profile gives`)
		}
	}
	if s.APIURL != "" && !isSafeForTokens(s.APIURL) {
		wrong("the Slack address would send tokens unencrypted", "api_url", "an https address")
	}
	if info, err := os.Stat(file); err == nil && s.TokenInFile && runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
		findings = append(findings, Finding{"the file with the Slack tokens is not private", "run: chmod 600 " + file})
	}
	return findings
}

func isID(id, firstLetters string) bool {
	return len(id) > 1 && strings.Contains(firstLetters, id[:1]) && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == ""
}

func isSafeForTokens(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost")
}

// checkBot returns an error only if Slack gave no verdict.
func checkBot(ctx context.Context, client *api.Client, s config.Slack) (findings []Finding, err error) {
	auth, err := client.AuthTestContext(ctx)
	if isRefusal(err) {
		return []Finding{{fmt.Sprintf("Slack refused the bot token (%v)", err), "copy it again from OAuth & Permissions"}}, nil
	}
	if err != nil {
		return nil, err
	}
	if auth.TeamID != s.Team {
		findings = append(findings, Finding{
			fmt.Sprintf("the Slack app is installed in workspace %s, not %s", auth.TeamID, s.Team),
			"correct slack.team",
		})
	}
	granted := strings.Fields(strings.ReplaceAll(auth.Header.Get("X-OAuth-Scopes"), ",", " "))
	missing := slices.DeleteFunc(botScopes(), func(scope string) bool { return slices.Contains(granted, scope) })
	if len(granted) > 0 && len(missing) > 0 {
		findings = append(findings, Finding{
			"the Slack bot token lacks " + strings.Join(missing, ", "),
			"add that under OAuth & Permissions, then reinstall the app",
		})
	}
	return findings, nil
}

// isRefusal tells Slack's own verdict from what may pass: an outage, or a proxy's error page.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[api.SlackErrorResponse](err)
	if !ok {
		return false
	}
	switch refusal.Err {
	case "ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout":
		return false
	}
	return true
}

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

func newClient(s config.Slack, transport doer) *api.Client {
	options := []api.Option{api.OptionAppLevelToken(s.AppToken), api.OptionHTTPClient(transport)}
	if s.APIURL != "" {
		options = append(options, api.OptionAPIURL(strings.TrimSuffix(s.APIURL, "/")+"/"))
	}
	return api.New(s.BotToken, options...)
}
