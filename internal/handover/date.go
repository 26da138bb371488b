package handover

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ParseDate reads the spellings that people and models use. A time with no zone is local.
func ParseDate(value string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, value); err == nil {
		return t, nil
	}
	if n, err := strconv.ParseInt(value, 10, 64); err == nil && len(value) == 10 {
		return time.Unix(n, 0), nil
	} else if err == nil && len(value) == 13 {
		return time.UnixMilli(n), nil
	}
	spelt := simplifyDate(value)
	if t, ok := parseWithDays(spelt, "2006-1-2", "20060102", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006"); ok {
		return t, nil
	}
	monthFirst, isMonthFirst := parseWithDays(spelt, "1-2-2006")
	dayFirst, isDayFirst := parseWithDays(spelt, "2-1-2006")
	switch {
	case isMonthFirst && isDayFirst && !monthFirst.Equal(dayFirst):
		return time.Time{}, fmt.Errorf("the date %q could have its day or its month first; write it as YYYY-MM-DD", value)
	case isMonthFirst:
		return monthFirst, nil
	case isDayFirst:
		return dayFirst, nil
	}
	return time.Time{}, fmt.Errorf("%q is not a date; write it as YYYY-MM-DD HH:MM", value)
}

// simplifyDate leaves "DAY [TIME] [ZONE]", upper case, with dashes inside a numeric day.
func simplifyDate(value string) string {
	words := strings.Fields(strings.NewReplacer(
		"年", "-", "月", "-", "日", " ", "時", ":", "分", "", "/", "-", ",", " ", "_", " ", " AT ", " ",
		" UTC+", " +", " GMT+", " +", " UTC-", " -", " GMT-", " -", "UTC", "Z", "GMT", "Z", "JST", "+0900",
	).Replace(strings.ToUpper(value)))
	if len(words) == 0 {
		return ""
	}
	for day := time.Sunday; day <= time.Saturday && len(words) > 1; day++ {
		if strings.HasPrefix(words[0], strings.ToUpper(day.String()[:3])) {
			words = words[1:]
		}
	}
	// date(1) and git put the year after the time.
	if len(words) >= 4 && strings.Contains(words[2], ":") {
		if i := slices.IndexFunc(words[3:], isYear); i >= 0 {
			words = slices.Concat(words[:2], words[3+i:4+i], words[2:3+i], words[4+i:])
		}
	}
	day, clock := words[0], ""
	if i := strings.IndexByte(day, 'T'); i > 0 && '0' <= day[i-1] && day[i-1] <= '9' {
		day, clock = day[:i], day[i+1:]
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(day, ".", "-")+" "+clock+" "+strings.Join(words[1:], " ")), " ")
}

func isYear(word string) bool { return len(word) == 4 && strings.Trim(word, "0123456789") == "" }

func parseWithDays(value string, days ...string) (time.Time, bool) {
	for _, day := range days {
		for _, clock := range []string{"", " 15:04:05", " 15:04", " 150405", " 3:04:05 PM", " 3:04 PM", " 3:04PM"} {
			for _, zone := range []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", "Z07", " Z07", " -0700 MST"} {
				if t, err := time.ParseInLocation(day+clock+zone, value, time.Local); err == nil {
					return t, true
				}
			}
		}
	}
	return time.Time{}, false
}
