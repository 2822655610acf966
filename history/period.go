package history

import (
	"math"
	"strconv"
	"time"

	"reins/internal/fault"
)

const day = 24 * time.Hour

// parseTime reads a date, or an age such as 30d. It returns the zero time for "all" or nothing.
func parseTime(text string) (at time.Time, isDate bool, err error) {
	if text == "" || text == "all" {
		return time.Time{}, false, nil
	}
	if at, err = time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return at, true, nil
	}
	unit := map[byte]time.Duration{'h': time.Hour, 'd': day, 'w': 7 * day}[text[len(text)-1]]
	count, err := strconv.ParseInt(text[:len(text)-1], 10, 64)
	if err != nil || unit == 0 || count < 0 || count > int64(math.MaxInt64/unit) {
		return at, false, fault.Invalid("%q is not a time; give all, a date such as 2026-08-01, or an age such as 12h, 30d or 8w", text)
	}
	return time.Now().Add(-time.Duration(count) * unit), false, nil
}

// period returns the first millisecond of a span of time and the first one after it.
func period(since, until string) (from, to int64, err error) {
	start, _, err := parseTime(since)
	if err != nil {
		return 0, 0, err
	}
	end, isDate, err := parseTime(until)
	if isDate {
		end = end.AddDate(0, 0, 1)
	}
	if end.IsZero() {
		return start.UnixMilli(), math.MaxInt64, err
	}
	return start.UnixMilli(), end.UnixMilli(), err
}
