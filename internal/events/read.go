package events

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

const followInterval = 100 * time.Millisecond

// Read calls visit with each event in the log, oldest first. With follow, it
// goes on with new ones until ctx ends. It counts the lines that are not events.
func Read(ctx context.Context, follow bool, visit func(Event)) (damaged int, err error) {
	log, err := open()
	if err != nil {
		return 0, err
	}
	for reader := log.Reader(); ; {
		err := reader.Read(func(line []byte) {
			var e Event
			if json.Unmarshal(line, &e) != nil || e.Name == "" {
				damaged++
				return
			}
			visit(e)
		})
		if err != nil || !follow {
			return damaged, err
		}
		select {
		case <-ctx.Done():
			return damaged, nil
		case <-time.After(followInterval):
		}
	}
}

// Detail returns the fields that only some events have.
func (e Event) Detail() string {
	fields := []string{e.Source, e.Reason, e.Trigger, e.ToolName, e.NotificationType, e.Error, e.Message, e.ErrorDetails}
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), ": ")
}
