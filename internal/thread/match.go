package thread

import (
	"path"
	"slices"
	"strings"
	"time"

	"takeover/internal/prose"
)

// Match is a member that the search relates to a prompt.
type Match struct {
	Member Member  // one that is in no thread yet has only its ID, title, branch and time
	Open   bool    // it has work on the board
	Score  float64 // as search.Relation has them
	Share  float64
	Rarity map[string]float64
}

const (
	// distinctive is the rarity of a word that a fifth of the documents have, or any word of a handful.
	distinctive = 1.5
	unique      = 3 // of one that a twentieth have, or one of a handful
	nearlyAll   = 0.9
	// freshFor is for how long after a conversation one word, or a new branch's name, is enough to mean it.
	freshFor = 2 * 24 * time.Hour
)

// Ask is a prompt that may be about earlier work.
type Ask struct {
	Prompt    string // as Plain returns it
	First     bool
	NewBranch string // the feature branch that is checked out, if it has no thread
}

// Query returns the text to search for.
func (a Ask) Query() string { return branchWords(a.NewBranch) + "\n" + a.Prompt }

// branchWords returns what the name of a branch says of its work.
func branchWords(branch string) string { return strings.Join(prose.Words(path.Base("/"+branch)), " ") }

// Clearest returns the index of the match that a prompt is clearly about, or -1. The matches are best first.
func Clearest(ask Ask, matches []Match, now time.Time) int {
	subject, names, branch := typedSubject(ask.Prompt), namesIn(ask.Prompt), subjectOf(branchWords(ask.NewBranch))
	carriesOn := IntentOf(ask.Prompt) == CarriesOn
	clearest, highest := -1, 0.0
	for i, m := range matches {
		age, about := max(now.Sub(m.Member.Ended), 0), m.Member.subject()
		open := m.Open && (m.Member.Written || m.Member.Outcome.IsOpen())
		recent := open || age < UnfinishedFor
		words, share := m.central(about, subject)
		headWords, _ := m.central(m.Member.headline(), subject)
		// Later prompts name files that their own conversation brought up.
		named := hasName(about, names) || ask.First && words > 0 && hasName(strings.Join(m.Member.Files, " "), names)
		switch _, ofBranch := m.central(about, branch); {
		case ofBranch >= 0.5 && age < freshFor:
			share += ofBranch
		case words > 1 && (share > 0.5 || recent && share >= 0.4):
		case headWords > 0 && share >= 0.5 && (carriesOn || open || ask.First && age < freshFor && m.Share >= nearlyAll):
		case named && (recent || words > 0):
		case recent && i == 0 && standsOut(matches, ask.First):
		default:
			continue
		}
		// Of two that fit as well, the later is the work as it stands.
		if score := share + 0.2/(1+age.Hours()/24); score > highest {
			clearest, highest = i, score
		}
	}
	return clearest
}

// central counts the stems that are distinctive and among what the member was about, and gives their share of all.
func (m Match) central(about string, stems []string) (words int, share float64) {
	counts := make([]int, len(stems))
	mentions(counts, about, stems, 1)
	for i, stem := range stems {
		if counts[i] > 0 && m.Rarity[stem] >= distinctive {
			words++
		} else if counts[i] > 0 {
			share += 0.5
		}
	}
	return words, (share + float64(words)) / float64(max(len(stems), 1))
}

// standsOut reports whether a long prompt quotes the best match or repeats a command of it: that has several
// words of its own, or else nearly all of them and is well ahead of every other thread.
func standsOut(matches []Match, first bool) bool {
	const fewestWords, lead = 8, 1.5
	best, own := matches[0], 0
	for _, rarity := range best.Rarity {
		if rarity >= unique {
			own++
		}
	}
	rivalled := slices.ContainsFunc(matches[1:], func(m Match) bool {
		return (m.Member.Thread() == "" || m.Member.Thread() != best.Member.Thread()) && m.Score*lead > best.Score
	})
	return len(best.Rarity) >= fewestWords && (first && own > 1 && best.Share >= 0.4 || best.Share >= nearlyAll && !rivalled)
}

// subject returns what a member was about, as opposed to all that it mentioned.
func (m Member) subject() string {
	parts := []string{m.headline()}
	for _, item := range m.Items {
		if item.is(Request, Commits) || item.Written && item.is(Reason, DeadEnd) {
			parts = append(parts, item.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// headline returns the part of that which a single word can refer to.
func (m Member) headline() string {
	goal, _, _ := strings.Cut(m.item(Goal).Text, firstAnswer)
	return strings.Join([]string{m.Title, branchWords(m.Branch), m.Next, goal}, "\n")
}
