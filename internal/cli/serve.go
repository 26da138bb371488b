package cli

import (
	"net/url"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"takeover/internal/handoff"
	"takeover/internal/handoff/httpapi"
	"takeover/internal/viewer"
)

func (a *app) serveCommand() *cobra.Command {
	var (
		port         int
		noAuth, open bool
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Read your work in a browser, and offer the store over HTTP",
		Long: `Serve a page for reading threads, conversations, handovers and handoffs, and
the handoff store's HTTP API, on 127.0.0.1.

Requests need a bearer token: HANDOFF_TOKEN, or else the one kept in the state
folder. The server stops after a day without a request (HANDOFF_SERVER_TTL).`,
		Example: "  takeover serve --open",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd)
			defer stop()
			h, err := a.storeSettings(cmd)
			if err != nil {
				return err
			}
			store, err := handoff.OpenShared(h.settings.Limits, h.log)
			if err != nil {
				return err
			}
			token, access, err := serveToken(h.settings)
			if err != nil {
				return err
			}
			site := &viewer.Site{Store: store, Home: a.quietHome, Dir: ".", Token: token}
			server := httpapi.Server{Store: store, Settings: h.settings, Token: token, Version: version, Log: h.log, Viewer: site, ViewerToken: token}
			if noAuth {
				server.Token, access = "", "the store needs no token: every program and user of this machine can use it; for the viewer, "+access
			}
			listener, err := httpapi.Listen(port)
			if err != nil {
				return err
			}
			address := "http://" + listener.Addr().String()
			link := address + httpapi.ViewerPath
			if isTerminal(a.stderr) { // a log file is no place for the token
				link += "#token=" + url.QueryEscape(token)
			}
			a.noteAll([]string{"serving on " + address, access, "the viewer is at " + link})
			if open {
				go a.openBrowser(address + httpapi.ViewerPath + "#ticket=" + site.Ticket())
			}
			return server.Serve(ctx, listener)
		},
	}
	cmd.Flags().BoolVar(&open, "open", false, "open the viewer in your browser")
	cmd.Flags().IntVarP(&port, "port", "p", httpapi.DefaultPort, "the port to listen on")
	cmd.Flags().BoolVar(&noAuth, "no-auth", false, "ask for no token on the store's API")
	addAudit(cmd)
	addNoRedact(cmd)
	return cmd
}

// openBrowser may not return until the browser quits.
func (a *app) openBrowser(link string) {
	browser.Stdout, browser.Stderr = nil, nil // not pipes, which would break under the browser when we exit
	if err := browser.OpenURL(link); err != nil {
		a.note("no browser opened (%v); use the link above", err)
	}
}

func serveToken(settings handoff.Settings) (token, whereabouts string, err error) {
	if settings.Token != "" {
		return settings.Token, "the token is HANDOFF_TOKEN", nil
	}
	path, _ := httpapi.TokenFile() // EnsureToken reports the same failure
	token, err = httpapi.EnsureToken()
	return token, "the token is in " + path, err
}
