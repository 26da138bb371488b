package thread

import "time"

// Intent is what a prompt says about earlier work.
type Intent string

// The intents.
const (
	Unstated      Intent = ""
	Review        Intent = "review"
	OnlyCarriesOn Intent = "only carries on"
	CarriesOn     Intent = "carries on" // and says more
)

// IntentOf reads a prompt.
func IntentOf(prompt string) Intent { return Unstated }

// Closest returns the index of the text that a prompt is about, or -1.
func Closest(prompt string, texts []string) int { return -1 }

// Match is a member that the search relates to a prompt.
type Match struct {
	Member Member  // one that is in no thread yet has only its ID, title, branch and time
	Open   bool    // it has work on the board
	Score  float64 // as search.Relation has them
	Share  float64
	Words  []string
}

// Clearest returns the index of the match that a prompt is clearly about, or -1.
func Clearest(prompt string, matches []Match, now time.Time) int { return -1 }
