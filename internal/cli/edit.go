package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/workspace"
)

func (a *app) editCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "edit [ID]",
		Short: "Correct a written handover in your editor",
		Long: "Open a written handover, by default the newest, in the editor that VISUAL or\n" +
			"EDITOR names. The archive keeps the version before.",
		Args:              atMost("one ID", 1),
		ValidArgsFunction: a.completeOneID,
		RunE: a.reading(func(w *workspace.Workspace, args []string) error {
			item, err := w.Editable(strings.Join(args, ""))
			if err != nil {
				return a.explainMissing(err, strings.Join(args, ""))
			}
			dir, err := os.MkdirTemp("", "takeover-")
			if err != nil {
				return err
			}
			draft := filepath.Join(dir, item.ID+".md")
			if err := a.edit(w, item, draft); err != nil {
				return fmt.Errorf("%w; nothing was changed, and your text is in %s", err, draft)
			}
			return os.RemoveAll(dir)
		}),
	}
}

func (a *app) edit(w *workspace.Workspace, item workspace.Item, draft string) error {
	if err := os.WriteFile(draft, []byte(item.Body+"\n"), safefile.PrivateFile); err != nil {
		return err
	}
	editor := editorFor(draft)
	editor.Stdin, editor.Stdout, editor.Stderr = a.stdin, a.stdout, a.stderr
	if err := editor.Run(); err != nil {
		return fmt.Errorf("the editor failed: %w", err)
	}
	changed, err := a.readDraft([]string{draft})
	if err != nil {
		return err
	}
	if handover.SameWords(handover.Entry{Body: item.Body}, handover.Entry{Body: changed.Body}) {
		a.printf("%s is unchanged\n", item.ID)
		return nil
	}
	edited, err := w.Edit(item, changed.Body)
	if err != nil {
		return err
	}
	if edited.Secrets > 0 {
		a.note("%s", brief.Redacted(edited.Secrets))
	}
	a.printf("Saved %s\n", item.ID)
	return nil
}

// editorFor runs the user's editor through the shell, as git does, since it may come with flags.
func editorFor(path string) *exec.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if _, err := exec.LookPath("sh"); err != nil && runtime.GOOS == "windows" {
		words := append(strings.Fields(cmp.Or(editor, "notepad")), path)
		return exec.Command(words[0], words[1:]...)
	}
	return exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path)
}
