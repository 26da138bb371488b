package search

import (
	"slices"
	"strings"
)

// asksOfUser reports whether a query is about what the user said, be it the model's or the user's own.
func asksOfUser(query string) bool {
	query = " " + strings.ToLower(query) + " "
	return slices.ContainsFunc([]string{" the user ", " the user's ", " did i ", " i said ", " i asked ", " i told "},
		func(wording string) bool { return strings.Contains(query, wording) })
}
