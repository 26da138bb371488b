package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"takeover/internal/handoff"
	"takeover/internal/text"
)

func (a *app) storeClearCommand() *cobra.Command {
	var all, purge bool
	cmd := &cobra.Command{
		Use:               "clear {KEY... | --all}",
		Short:             "Move handoffs to the trash, where they stay for 30 days",
		ValidArgsFunction: a.completeKeys(0, handoff.Service.List),
	}
	cmd.Flags().BoolVar(&all, "all", false, "clear every handoff")
	cmd.Flags().BoolVar(&purge, "purge", false, "erase for good, with the versions in the trash")
	return a.withStore(cmd, func(h handoffs, keys []string) (err error) {
		if all == (len(keys) > 0) {
			return errors.New("name the keys to clear, or give --all")
		}
		var cleared []string
		for _, key := range keys {
			if failure := h.Clear(key, purge); failure != nil {
				err = errors.Join(err, failure)
			} else {
				cleared = append(cleared, key)
			}
		}
		count, what, undo := len(cleared), strings.Join(cleared, " "), strings.Join(cleared, " ")
		if all {
			count, err = h.ClearAll(purge)
			what, undo = text.Count(count, "handoff", "handoffs"), "--all"
		}
		switch {
		case err != nil && len(cleared) == 0:
		case h.json:
			err = errors.Join(err, a.printJSON(struct {
				Count int `json:"count"`
			}{count}))
		case purge:
			a.note("erased %s for good, earlier versions included", what)
		default:
			a.note("cleared %s%s", what, handoff.Undo(undo))
		}
		return err
	})
}

func (a *app) storeRestoreCommand() *cobra.Command {
	var (
		all, replace bool
		number       int
	)
	cmd := &cobra.Command{
		Use:   "restore [KEY... | --all]",
		Short: "Bring back cleared, evicted or overwritten handoffs",
		Long: `Bring back the version of each KEY that was last removed. With no key, list the
trash.

Restoring an overwritten version undoes that save: the two change places. Any
other version needs --replace if a newer handoff has its key.`,
		ValidArgsFunction: a.completeKeys(0, trashedHandoffs),
	}
	cmd.Flags().BoolVar(&all, "all", false, "restore every handoff that was cleared")
	cmd.Flags().BoolVar(&replace, "replace", false, "move a newer handoff with the key to the trash")
	cmd.Flags().IntVar(&number, "version", 0, "restore the version with this `number` in the trash")
	return a.withStore(cmd, func(h handoffs, keys []string) (err error) {
		switch {
		case all && len(keys) > 0:
			return errors.New("name the keys to restore or give --all, not both")
		case number != 0 && len(keys) != 1:
			return errors.New("--version needs one key")
		case all:
			if keys, err = handoff.ClearedKeys(h); err == nil && len(keys) == 0 {
				a.note("nothing that was cleared is in the trash")
			}
		case len(keys) == 0:
			return a.printTrash(h)
		}
		return errors.Join(err, a.restoreEach(h, keys, number, replace))
	})
}

func (a *app) restoreEach(h handoffs, keys []string, number int, replace bool) (err error) {
	receipts := []handoff.Receipt{}
	for _, key := range keys {
		receipt, failure := restore(h, key, number, replace)
		if failure == nil && h.json {
			receipts = append(receipts, receipt)
		} else if failure == nil {
			failure = a.printReceipt(h, "restored", receipt)
		}
		err = errors.Join(err, failure)
	}
	if h.json {
		err = errors.Join(err, a.printJSON(receipts))
	}
	return err
}

// restore replaces a newer handoff unasked only to undo an overwrite, where that is the point.
func restore(h handoffs, key string, number int, replace bool) (handoff.Receipt, error) {
	receipt, err := h.Restore(key, number, replace)
	if !errors.Is(err, handoff.ErrKeyTaken) {
		return receipt, err
	}
	trash, _ := h.Trash()
	at := slices.IndexFunc(trash, func(r handoff.Removed) bool { return r.Key == key && (number == 0 || r.Version == number) })
	if at >= 0 && trash[at].Reason == handoff.Overwritten {
		return h.Restore(key, trash[at].Version, true)
	}
	return receipt, fmt.Errorf("%w; --replace moves the newer one to the trash", err)
}

func (a *app) printTrash(h handoffs) error {
	trash, err := h.Trash()
	if err != nil {
		return err
	}
	if h.json {
		return a.printJSON(trash)
	}
	rows := [][]string{{"KEY", "VERSION", "REMOVED", "BECAUSE", "TITLE"}}
	for _, r := range slices.Backward(trash) {
		rows = append(rows, []string{r.Key, strconv.Itoa(r.Version), text.Age(r.RemovedAt.Time(), a.now()), string(r.Reason), r.Title})
	}
	return a.printTable(rows, "the trash is empty")
}

// trashedHandoffs returns the last removed version of each key.
func trashedHandoffs(service handoff.Service) (infos []handoff.Info, err error) {
	trash, err := service.Trash()
	seen := map[string]bool{}
	for _, removed := range trash {
		if !seen[removed.Key] {
			seen[removed.Key], infos = true, append(infos, removed.Info)
		}
	}
	return infos, err
}
