package cli

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		if !child.Hidden {
			eachCommand(child, visit)
		}
	}
}

func checkFits(t *testing.T, text string, width int) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if ansi.StringWidth(line) > width {
			t.Errorf("wider than %d columns: %q", width, line)
		}
	}
}

func TestHelpFitsEightyColumns(t *testing.T) {
	eachCommand(Root(), func(cmd *cobra.Command) {
		checkFits(t, cmd.Long+"\n"+cmd.UsageString(), 80)
	})
}

func TestArgumentErrorsAreInWords(t *testing.T) {
	eachCommand(Root(), func(cmd *cobra.Command) {
		for n := range 4 {
			err := cmd.ValidateArgs([]string{"a", "b", "c"}[:n])
			if err != nil && !cmd.HasSubCommands() && !strings.HasPrefix(err.Error(), commandName(cmd)+" ") {
				t.Errorf("%s with %d arguments: %v", cmd.CommandPath(), n, err)
			}
		}
	})
}

func TestEveryIDAndKeyCompletes(t *testing.T) {
	eachCommand(Root(), func(cmd *cobra.Command) {
		if (strings.Contains(cmd.Use, "ID") || strings.Contains(cmd.Use, "KEY")) && cmd.ValidArgsFunction == nil {
			t.Errorf("%s completes nothing", cmd.UseLine())
		}
	})
}

func TestLongCellsGiveWayOnlyInATerminal(t *testing.T) {
	branch := "feature/" + strings.Repeat("請求書-", 12)
	rows := [][]string{
		{"SESSION", "AGENT", "PROJECT", "BRANCH", "STATE", "SINCE", "CONTEXT"},
		{"cb6a459f", "copilot", "a-project-with-a-long-name", branch, "waiting for input", "12 minutes", "85% (312k)"},
		{"951758f5", "claude", "shop", "main", "rate-limited", "just now", "5% (52k)"},
	}
	table := columns(rows, 80)
	checkFits(t, table, 80)
	for _, whole := range []string{"cb6a459f", "copilot", "85% (312k)"} {
		if !strings.Contains(table, whole) {
			t.Errorf("%q was cut from:\n%s", whole, table)
		}
	}
	if piped := columns(rows, 0); !strings.Contains(piped, branch) {
		t.Errorf("a pipe lost the branch:\n%s", piped)
	}
}

func TestWrappingKeepsPathsAndFlagsWhole(t *testing.T) {
	got := wrapAtSpaces("run takeover install --dry-run in ~/a-very-long/folder-name\nnext", 24)
	if want := "run takeover install\n--dry-run in\n~/a-very-long/folder-name\nnext"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
