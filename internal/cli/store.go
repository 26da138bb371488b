package cli

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"takeover/internal/config"
	"takeover/internal/handoff"
	"takeover/internal/handoff/audit"
	"takeover/internal/handoff/httpapi"
)

func (a *app) storeCommand() *cobra.Command {
	group := &cobra.Command{
		Use:   "store",
		Short: "List, merge, extend, clear and restore saved handoffs",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(a.storeListCommand(), a.storeMergeCommand(), a.storeAppendCommand(), a.storeCommentCommand(),
		a.storeClearCommand(), a.storeRestoreCommand(), a.storeStatsCommand())
	return group
}

// handoffs is the store that the environment and the command's flags ask for.
type handoffs struct {
	handoff.Service
	settings handoff.Settings
	log      *audit.Log
	json     bool
}

// storeSettings reads the environment, and --audit and --no-redact where cmd has them.
func (a *app) storeSettings(cmd *cobra.Command) (h handoffs, err error) {
	given := func(name string) bool {
		on, _ := cmd.Flags().GetBool(name)
		return on
	}
	settings, warnings := handoff.ReadSettings()
	for _, warning := range warnings {
		a.note("%v", warning)
	}
	settings.NoRedact = settings.NoRedact || given("no-redact")
	h = handoffs{settings: settings, json: given("json")}
	if settings.Audit || given("audit") {
		dir, err := config.StateDir("audit")
		if err != nil {
			return h, err
		}
		h.log = audit.Open(dir, func(err error) { a.note("%v", err) })
	}
	return h, nil
}

// connect takes HANDOFF_SERVER=none for the shared store: a private one would end with the command.
func (a *app) connect(ctx context.Context, h *handoffs) (err error) {
	if h.settings.Server == "" || h.settings.Server == handoff.PrivateServer {
		h.Service, err = handoff.OpenShared(h.settings.Limits, h.log)
		return err
	}
	client, err := httpapi.NewClient(ctx, h.settings, h.log)
	if err != nil {
		return err
	}
	client.OnRetry = func(err error) { a.note("%v; trying again for up to %v", err, h.settings.Retry.Total) }
	h.Service = client
	return nil
}

// withStore gives cmd its --json flag and makes run its work.
func (a *app) withStore(cmd *cobra.Command, run func(h handoffs, args []string) error) *cobra.Command {
	addJSON(cmd, new(bool))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h, err := a.storeSettings(cmd)
		if err == nil {
			err = a.connect(cmd.Context(), &h)
		}
		if err != nil {
			return err
		}
		return run(h, args)
	}
	return cmd
}

const keysHint = "`takeover store list` shows the keys"

func addNoRedact(cmd *cobra.Command) {
	cmd.Flags().Bool("no-redact", false, "keep secrets as they are")
}

func addAudit(cmd *cobra.Command) {
	cmd.Flags().BoolP("audit", "a", false, "keep an audit log in the state folder")
}

func addStatus(cmd *cobra.Command, status *handoff.Status, usage string) {
	cmd.Flags().StringVar((*string)(status), "status", "", usage)
	_ = cmd.RegisterFlagCompletionFunc("status", cobra.FixedCompletions([]string{"active", "completed", "pending"}, cobra.ShellCompDirectiveNoFileComp))
}

// printReceipt tells the person what was done, and gives a script the key.
func (a *app) printReceipt(h handoffs, done string, receipt handoff.Receipt) error {
	if h.json {
		return a.printJSON(receipt)
	}
	if !isTerminal(a.stdout) {
		a.printf("%s\n", receipt.Key)
	}
	a.note("%s %s (%s)", done, receipt.Key, handoff.FormatBytes(receipt.ConversationBytes))
	a.noteAll(receipt.Notes(handoff.Undo))
	return nil
}

// untilStopped ends with the signals that ask a server to stop.
func untilStopped(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// peekAtStore is for completions, which give up on a server that is slow or down.
func (a *app) peekAtStore(cmd *cobra.Command, look func(handoff.Service)) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if h, err := a.storeSettings(cmd); err == nil && a.connect(ctx, &h) == nil {
		look(h.Service)
	}
}

// completeKeys completes the first most arguments, or all if most is 0, from what list returns.
func (a *app) completeKeys(most int, list func(handoff.Service) ([]handoff.Info, error)) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) (keys []cobra.Completion, _ cobra.ShellCompDirective) {
		var infos []handoff.Info
		if most == 0 || len(args) < most {
			a.peekAtStore(cmd, func(store handoff.Service) { infos, _ = list(store) })
		}
		for _, info := range infos {
			if strings.HasPrefix(info.Key, prefix) && !slices.Contains(args, info.Key) {
				keys = append(keys, cobra.CompletionWithDesc(cell(info.Key), cell(info.Title)))
			}
		}
		return keys, cobra.ShellCompDirectiveNoFileComp
	}
}
