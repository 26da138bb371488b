package search

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"takeover/internal/handover"
)

// ParseSince reads an age in hours, days or weeks, or a date.
func ParseSince(since string, now time.Time) (time.Time, error) {
	if since == "" {
		return time.Time{}, nil
	}
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		if digits, ok := strings.CutSuffix(strings.ToLower(since), suffix); ok {
			if n, err := strconv.ParseUint(digits, 10, 13); err == nil {
				return now.Add(-time.Duration(n) * unit), nil
			}
		}
	}
	date, err := handover.ParseDate(since)
	if err != nil {
		return date, fmt.Errorf("since is %q; give an age such as 12h, 7d or 2w, or a date such as 2026-12-01", since)
	}
	return date, nil
}
