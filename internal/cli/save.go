package cli

import (
	"github.com/spf13/cobra"

	"takeover/internal/handoff"
)

func (a *app) saveCommand() *cobra.Command {
	var (
		request     handoff.SaveRequest
		file, entry string
	)
	cmd := &cobra.Command{
		Use:   "save [KEY]",
		Short: "Save a conversation under a key, to load anywhere",
		Long: `Save a conversation under a key, to load in another chat, project or assistant.

The text comes from --file, from --entry, or from a pipe. With none of them, it
is this project's current conversation. A key is generated if none is given.`,
		Example: `  takeover save login-bug
  takeover save design --file notes.md --tag auth
  git log -5 | takeover save recent`,
		Args:              atMost("one key", 1),
		ValidArgsFunction: a.completeKeys(1, handoff.Service.List),
	}
	flags := cmd.Flags()
	flags.StringVarP(&file, "file", "f", "", "save this `file` (- for standard input)")
	flags.StringVar(&entry, "entry", "", "save the handover with this `ID`")
	flags.StringVar(&request.Title, "title", "", "title (default: from the summary)")
	flags.StringVar(&request.Summary, "summary", "", "summary (default: the first line of text)")
	flags.StringSliceVarP(&request.Tags, "tag", "t", nil, "add a `tag`; may be repeated")
	flags.StringVar(&request.NextAction, "next-action", "", "what to do first after loading")
	flags.StringVar(&request.FromAI, "from-ai", "claude", "the assistant it came from")
	flags.StringVar(&request.FromProject, "from-project", "", "the project it came from")
	addStatus(cmd, &request.Status, "active (default), completed or pending")
	addNoRedact(cmd)
	_ = cmd.RegisterFlagCompletionFunc("entry", a.completeEntryID)
	_ = cmd.RegisterFlagCompletionFunc("file", completeFile)
	cmd.MarkFlagsMutuallyExclusive("file", "entry")
	return a.withStore(cmd, func(h handoffs, args []string) (err error) {
		if len(args) == 1 {
			request.Key = args[0]
			if err := handoff.RequireKey(request.Key); err != nil {
				return err
			}
		}
		switch {
		case flags.Changed("entry"):
			err = a.fillFromHandover(entry, &request)
		case flags.Changed("file") || redirected(a.stdin):
			request.Conversation, err = a.readInput(h, file, flags.Changed("file"))
		default:
			err = a.fillFromConversation(&request)
		}
		if err != nil {
			return err
		}
		request.NoRedact = h.settings.NoRedact
		request.FillSummary()
		request.FillKeyAndTitle()
		receipt, err := h.Save(request)
		if err != nil {
			return err
		}
		return a.printReceipt(h, "saved", receipt)
	})
}
