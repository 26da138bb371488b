package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/project"
	"takeover/internal/text"
)

// hit is a handover or a handoff that holds the text.
type hit struct {
	ID      string    `json:"id"` // or a handoff's key
	Kind    string    `json:"kind"`
	Project string    `json:"project,omitempty"`
	Title   string    `json:"title"`
	Created time.Time `json:"created,omitzero"`
	Excerpt string    `json:"excerpt"`
}

func (a *app) searchCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find text in handovers and stored handoffs",
		Long: "Find text, in any letter case, in this project's written, automatic and archived\n" +
			"handovers and in the handoff store. `show` prints a handover, and `load` a handoff.",
		Args: cobra.MinimumNArgs(1),
		RunE: a.reading(func(p *project.Project, args []string) error {
			query := strings.Join(args, " ")
			if strings.TrimSpace(query) == "" {
				return errors.New("the text to search for is empty")
			}
			hits, problems := a.search(p, query, all)
			a.noteAll(problems)
			if asJSON {
				return a.printJSON(hits)
			}
			if len(hits) == 0 {
				a.note("nothing holds %q", query)
			}
			a.printHits(hits, all)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "search the handovers of every project")
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) search(p *project.Project, query string, all bool) ([]hit, []string) {
	defer a.showProgress("searching")()
	search := p.Search
	if all {
		search = p.SearchAll
	}
	matches, problems := search(query)
	hits := []hit{}
	for _, m := range matches {
		hits = append(hits, hit{m.ID, string(m.Kind), m.Project, m.Title(), m.Created, m.Line})
	}
	handoffs, err := a.findHandoffs(query)
	if err != nil {
		problems = append(problems, err.Error())
	}
	for _, h := range handoffs {
		hits = append(hits, hit{h.Key, "handoff", "", h.Title, h.CreatedAt.Time(), h.Excerpt})
	}
	return hits, problems
}

func (a *app) printHits(hits []hit, withProject bool) {
	var out strings.Builder
	width := a.width()
	for _, h := range hits {
		about := h.Kind + ", " + text.Age(h.Created, a.now())
		if withProject && h.Project != "" {
			about += ", " + cell(filepath.Base(h.Project))
		}
		out.WriteString(clipRow(fmt.Sprintf("%s  (%s)  %s", paint(h.ID, color.FgCyan), about, cell(h.Title)), width) + "\n")
		out.WriteString(clipRow("    "+cell(h.Excerpt), width) + "\n")
	}
	a.printf("%s", out.String())
}
