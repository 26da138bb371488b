package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/handoff"
)

func (a *app) storeMergeCommand() *cobra.Command {
	var request handoff.MergeRequest
	cmd := &cobra.Command{
		Use:               "merge KEY KEY...",
		Short:             "Join handoffs into a new one",
		Args:              atLeast("two keys or more", keysHint, 2),
		ValidArgsFunction: a.completeKeys(0, handoff.Service.List),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.NewKey, "into", "", "the new `key` (default: generated)")
	flags.StringVar(&request.NewTitle, "title", "", "title (default: from the summary)")
	flags.StringVar(&request.NewSummary, "summary", "", "summary (default: those of the sources)")
	flags.StringVar((*string)(&request.Strategy), "strategy", string(handoff.Chronological), "or sequential: as given")
	flags.BoolVar(&request.DeleteSources, "delete-sources", false, "clear the sources")
	addNoRedact(cmd)
	return a.withStore(cmd, func(h handoffs, keys []string) error {
		request.Keys, request.NoRedact = keys, h.settings.NoRedact
		receipt, err := h.Merge(request)
		if err != nil {
			return err
		}
		return a.printReceipt(h, "merged into", receipt)
	})
}

func (a *app) storeAppendCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:               "append KEY",
		Short:             "Add text from a pipe or a file to the end of a handoff",
		Args:              needs("a key", keysHint, 1),
		ValidArgsFunction: a.completeKeys(1, handoff.Service.List),
	}
	cmd.Flags().StringVarP(&file, "file", "f", "", "add this `file` (- for standard input)")
	_ = cmd.RegisterFlagCompletionFunc("file", completeFile)
	addNoRedact(cmd)
	return a.withStore(cmd, func(h handoffs, args []string) error {
		if !cmd.Flags().Changed("file") && !redirected(a.stdin) {
			return errors.New("nothing to append: pipe the text in, or use --file")
		}
		chunk, err := a.readInput(h, file, cmd.Flags().Changed("file"))
		if err != nil {
			return err
		}
		receipt, err := h.Append(handoff.AppendRequest{Key: args[0], Chunk: chunk, NoRedact: h.settings.NoRedact})
		if err != nil {
			return err
		}
		return a.printReceipt(h, "appended to", receipt)
	})
}

func (a *app) storeCommentCommand() *cobra.Command {
	var author, deleteID string
	cmd := &cobra.Command{
		Use:               "comment KEY {TEXT | --delete ID}",
		Short:             "Add a comment to a handoff, or delete one",
		Args:              atLeast("a key", keysHint, 1),
		ValidArgsFunction: a.completeKeys(1, handoff.Service.List),
	}
	cmd.Flags().StringVar(&author, "author", "", "who says so (default: anonymous)")
	cmd.Flags().StringVar(&deleteID, "delete", "", "delete the comment with this `ID`, as load shows it")
	_ = cmd.RegisterFlagCompletionFunc("delete", a.completeComment)
	addNoRedact(cmd)
	return a.withStore(cmd, func(h handoffs, args []string) error {
		key, content := args[0], strings.Join(args[1:], " ")
		if cmd.Flags().Changed("delete") {
			if content != "" {
				return errors.New("give a comment's text or --delete, not both")
			}
			return a.deleteComment(h, key, deleteID)
		}
		receipt, err := h.AddComment(handoff.CommentRequest{Key: key, Content: content, Author: author, NoRedact: h.settings.NoRedact})
		if err != nil {
			return err
		}
		if h.json {
			return a.printJSON(receipt)
		}
		a.note("added the comment %s to %s", receipt.ID, key)
		a.noteAll(handoff.Receipt{Redacted: receipt.Redacted}.Notes(handoff.Undo))
		return nil
	})
}

func (a *app) completeComment(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		a.peekAtStore(cmd, func(store handoff.Service) {
			saved, _ := store.Load(args[0], 1)
			for _, comment := range saved.Comments {
				ids = append(ids, cobra.CompletionWithDesc(cell(comment.ID), cell(comment.Content)))
			}
		})
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) deleteComment(h handoffs, key, id string) error {
	if err := h.DeleteComment(key, id); err != nil {
		return err
	}
	if h.json {
		return a.printJSON(struct {
			Deleted string `json:"deleted"`
		}{id})
	}
	a.note("deleted the comment %s from %s", id, key)
	return nil
}
