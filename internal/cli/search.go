package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"takeover/internal/search"
	"takeover/internal/workspace"
)

// hitJSON is a passage as --json prints it.
type hitJSON struct {
	ID       string         `json:"id"` // or a handoff's key
	Kind     string         `json:"kind"`
	Project  string         `json:"project,omitempty"`
	Title    string         `json:"title"`
	Created  time.Time      `json:"created,omitzero"`
	Excerpt  string         `json:"excerpt"`
	Session  string         `json:"session,omitempty"`
	Agent    string         `json:"agent,omitempty"`
	Ref      string         `json:"ref"`
	Branch   string         `json:"branch,omitempty"`
	Speaker  search.Speaker `json:"speaker,omitempty"`
	Text     string         `json:"text"`
	Replaced bool           `json:"replaced,omitempty"`
}

func (a *app) searchCommand() *cobra.Command {
	var all, asJSON bool
	var since string
	var query search.Query
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find what was said in conversations, handovers and handoffs",
		Long: "Find the passages that best answer a question or some keywords, in this\n" +
			"repository's conversations and handovers and in the handoff store. Words in\n" +
			"double quotes must appear as written.",
		Example: "  takeover search why did we drop redis\n  takeover search '\"connection refused\"' --since 7d\n" +
			"  takeover search --file internal/cart.go",
		RunE: a.inProject(func(w *workspace.Workspace, args []string) (err error) {
			if query.Text, query.File = strings.Join(args, " "), w.Relative(query.File); strings.TrimSpace(query.Text+query.File) == "" {
				return errors.New("the text to search for is empty; give a question, some keywords, or --file PATH")
			}
			if query.Since, err = search.ParseSince(since, a.now()); err != nil {
				return err
			}
			hits, err := a.search(w, query, all)
			switch style := a.searchStyle(); {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(hitsAsJSON(hits))
			case len(hits) == 0:
				a.note("nothing matches: %s", strings.TrimSpace(query.Text+" "+query.File))
			default:
				style.Projects = all
				a.printForReader(w, search.Format(hits, style, a.now()))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "search every project")
	cmd.Flags().StringVar(&since, "since", "", "only since this `time`, such as 7d or 2026-12-01")
	cmd.Flags().StringVar(&query.Branch, "branch", "", "only on the branch with this `name`")
	cmd.Flags().StringVar(&query.File, "file", "", "only where the file at this `path` was edited or named")
	_ = cmd.RegisterFlagCompletionFunc("file", completeFile)
	addJSON(cmd, &asJSON)
	return cmd
}

func (a *app) searchStyle() search.Style {
	return search.Style{Colour: !color.NoColor, Width: a.width()}
}

func (a *app) search(w *workspace.Workspace, query search.Query, all bool) ([]search.Hit, error) {
	var searcher workspace.Searcher
	defer func() { a.noteAll(searcher.Problems) }()
	defer a.showProgress("reading conversations")()
	if all {
		searcher.AddAll(w.Home, w)
	} else if err := w.CheckOn(); err != nil {
		return nil, err
	} else {
		searcher.Add(w)
	}
	a.addHandoffs(&searcher, w.Home)
	return searcher.Search(query)
}

func hitsAsJSON(hits []search.Hit) []hitJSON {
	rows := []hitJSON{}
	for _, hit := range hits {
		d := hit.Document
		rows = append(rows, hitJSON{
			ID: d.ID, Kind: d.Kind, Project: d.Project, Title: d.Title, Created: d.Created.UTC(), Excerpt: hit.Excerpt(), Session: d.Session, Agent: d.Agent,
			Ref: hit.Ref().String(), Branch: hit.Passage.Branch, Speaker: hit.Passage.Speaker, Text: hit.Passage.Text, Replaced: d.Replaced,
		})
	}
	return rows
}
