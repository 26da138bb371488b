package cli

import (
	"net/url"

	"github.com/spf13/cobra"

	"takeover/internal/handoff"
	"takeover/internal/handoff/httpapi"
)

func (a *app) serveCommand() *cobra.Command {
	var (
		port   int
		noAuth bool
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the handoff store over HTTP, with a viewer for the browser",
		Long: `Offer the handoff store over HTTP on 127.0.0.1, with a viewer for the browser.

Requests need a bearer token: HANDOFF_TOKEN, or else the one kept in the state
folder. The server stops after a day without a request (HANDOFF_SERVER_TTL).`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd)
			defer stop()
			h, err := a.storeSettings(cmd)
			if err != nil {
				return err
			}
			server := httpapi.Server{Settings: h.settings, Version: version, Log: h.log}
			if server.Store, err = handoff.OpenShared(h.settings.Limits, h.log); err != nil {
				return err
			}
			access := "there is no token: every program and user of this machine can use the store"
			if !noAuth {
				if server.Token, access, err = serveToken(h.settings); err != nil {
					return err
				}
			}
			listener, err := httpapi.Listen(port)
			if err != nil {
				return err
			}
			address := "http://" + listener.Addr().String()
			link := address + httpapi.ViewerPath
			if server.Token != "" && isTerminal(a.stderr) { // a log file is no place for the token
				link += "#token=" + url.QueryEscape(server.Token)
			}
			a.noteAll([]string{"serving on " + address, access, "the viewer is at " + link})
			return server.Serve(ctx, listener)
		},
	}
	cmd.Flags().IntVarP(&port, "port", "p", httpapi.DefaultPort, "the port to listen on")
	cmd.Flags().BoolVar(&noAuth, "no-auth", false, "ask for no token, so that conversation-handoff-mcp can connect")
	addAudit(cmd)
	addNoRedact(cmd)
	return cmd
}

func serveToken(settings handoff.Settings) (token, whereabouts string, err error) {
	if settings.Token != "" {
		return settings.Token, "the token is HANDOFF_TOKEN", nil
	}
	path, _ := httpapi.TokenFile() // EnsureToken reports the same failure
	token, err = httpapi.EnsureToken()
	return token, "the token is in " + path, err
}
