package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"takeover/internal/handoff"
	"takeover/internal/handoff/mcp"
	"takeover/internal/viewer"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer handovers and handoffs to an MCP client",
		Long: `Offer this repository's handovers and the handoff store as MCP tools on standard
input and output. An MCP client starts this command; "takeover install" tells
your agent to.

HANDOFF_SERVER chooses the store: unset for the one that every takeover of this
user shares, "none" for one that ends with this process, or a server's URL.`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd)
			defer stop()
			signal.Ignore(syscall.SIGPIPE) // a client that is gone must not keep a private store from being erased
			h, err := a.storeSettings(cmd)
			if err != nil {
				return err
			}
			if h.settings.Server == handoff.PrivateServer {
				var discard func()
				if h.Service, discard, err = handoff.OpenPrivate(h.settings.Limits, h.log); err != nil {
					return err
				}
				defer discard()
			} else if err := a.connect(ctx, &h); err != nil {
				return err
			}
			if isTerminal(a.stdin) {
				a.note("waiting for an MCP client on standard input; Ctrl-C stops")
			}
			server := mcp.Server{Store: h.Service, Settings: h.settings, Version: version, Log: h.log, Viewer: mcp.Viewer{Page: viewer.Page, View: viewer.StoreView}}
			return server.Run(ctx, a.stdin, a.stdout)
		},
	}
	addAudit(cmd)
	addNoRedact(cmd)
	return cmd
}
