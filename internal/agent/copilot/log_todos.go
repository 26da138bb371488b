package copilot

import (
	"slices"
	"strings"
	"unicode"

	"takeover/internal/conversation"
)

// Copilot keeps its to-do list in a table, which the model changes with SQL.
// Only statements that give their rows and IDs as literals are understood.

// A token is a word in lower case, a mark, or the text of a literal.
type token struct {
	text    string
	literal bool
}

func tokens(sql string) []token {
	var all []token
	for sql = strings.TrimSpace(sql); sql != ""; sql = strings.TrimSpace(sql) {
		end := strings.IndexFunc(sql+" ", func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
		if sql[0] != '\'' {
			end = max(end, 1)
			all, sql = append(all, token{text: strings.ToLower(sql[:end])}), sql[end:]
			continue
		}
		var parts []string
		for strings.HasPrefix(sql, "'") { // two quotes stand for one
			var part string
			part, sql, _ = strings.Cut(sql[1:], "'")
			parts = append(parts, part)
		}
		all = append(all, token{strings.Join(parts, "'"), true})
	}
	return all
}

// cut splits tokens at the first that is word.
func cut(all []token, word string) (before, after []token) {
	if i := slices.Index(all, token{text: word}); i >= 0 {
		return all[:i], all[i+1:]
	}
	return all, nil
}

func todoChange(sql string) conversation.TodoChange {
	var change conversation.TodoChange
	for rest := tokens(sql); len(rest) > 0; {
		var statement []token
		statement, rest = cut(rest, ";")
		verb, clauses := cut(statement, "todos")
		if len(verb) == 0 || len(verb) == len(statement) {
			continue
		}
		assignments, condition := cut(clauses, "where")
		var item conversation.TodoItem
		switch verb[0].text {
		case "insert":
			change.Items = append(change.Items, inserted(clauses)...)
			continue
		case "update":
			for i := 2; i < len(assignments); i++ {
				fill(&item, assignments[i-2].text, assignments[i])
			}
		case "delete":
			if item.Status = conversation.TaskDeleted; len(condition) == 0 {
				change = conversation.TodoChange{Replace: true}
			}
		default:
			continue
		}
		for _, id := range condition {
			if item.ID = id.text; id.literal && condition[0].text == "id" {
				change.Items = append(change.Items, item)
			}
		}
	}
	return change
}

func inserted(clauses []token) []conversation.TodoItem {
	var items []conversation.TodoItem
	columns, rows := cut(clauses, "values")
	for len(rows) > 0 {
		var row []token
		var item conversation.TodoItem
		row, rows = cut(rows, ")")
		for i := range min(len(row), len(columns)) { // both are "(", then values between commas
			fill(&item, columns[i].text, row[i])
		}
		_, rows = cut(rows, ",")
		items = append(items, item)
	}
	return items
}

func fill(item *conversation.TodoItem, column string, value token) {
	switch {
	case !value.literal:
	case column == "id":
		item.ID = value.text
	case column == "title":
		item.Subject = value.text
	case column == "description":
		item.Detail = value.text
	case column == "status" && value.text == "done":
		item.Status = conversation.TaskCompleted
	case column == "status" && value.text == "blocked":
		item.Status = conversation.TaskPending
	case column == "status":
		item.Status = value.text
	}
}
