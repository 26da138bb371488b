package cli

import (
	"os"

	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

func (a *app) writeCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "write [FILE]",
		Short: "Add a handover to HANDOVER.md from a file or stdin",
		Long: "Add a handover from a file or stdin. The next conversation here gets it.\n" +
			"A file from \"takeover show --raw\" keeps its own branch and date.",
		Example:           "  echo '🔴 Finish the migration first' | takeover write\n  takeover write notes.md",
		Args:              atMost("one file", 1),
		ValidArgsFunction: completeFile,
		RunE: a.inProject(func(w *workspace.Workspace, args []string) error {
			draft, err := a.readDraft(args)
			if err != nil {
				return err
			}
			if _, self, _ := w.Caller(); self != "" && !workspace.IsPassedOn(draft) {
				draft.SessionID = self
			}
			written, err := w.Write(draft)
			if err != nil {
				return err
			}
			if written.Warning != nil {
				a.note("%v", written.Warning)
			}
			if written.Notice != "" {
				a.note("%s", written.Notice)
			}
			if written.Secrets > 0 {
				a.note("%s", brief.Redacted(written.Secrets))
			}
			if asJSON {
				return a.printJSON(written.Row())
			}
			a.printf("Saved %s to %s\n", written.ID, text.Printable(written.Path))
			return nil
		}),
	}
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) readDraft(args []string) (handover.Entry, error) {
	if len(args) == 0 || args[0] == "-" {
		if isTerminal(a.stdin) {
			a.note("type the handover, then Ctrl-D")
		}
		return handover.ReadDraft(a.stdin)
	}
	file, err := os.Open(args[0])
	if err != nil {
		return handover.Entry{}, err
	}
	defer func() { _ = file.Close() }()
	return handover.ReadDraft(file)
}
