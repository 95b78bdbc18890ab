package document

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// DateOrder settles dates such as 01/02/2024. The zero value guesses nothing.
type DateOrder string

// The orders of day and month.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// ErrAmbiguousDate is wrapped by ParseDate when day and month could be swapped.
var ErrAmbiguousDate = errors.New("could be day/month or month/day")

// ParseDate reads a date in any usual spelling, or a Unix time, and returns it
// as YYYY, YYYY-MM or YYYY-MM-DD. The day is the one written: a time and zone
// are dropped. With ErrAmbiguousDate it still returns the year, which is certain.
func ParseDate(s string, order DateOrder) (string, error) {
	s = strings.TrimSpace(s)
	const day = len(time.DateOnly)
	if len(s) == day || len(s) > day && (s[day] == 'T' || s[day] == ' ') {
		if _, err := time.Parse(time.DateOnly, s[:day]); err == nil && s[0] != '0' {
			return s[:day], nil
		}
	}
	if date, ok := numericDate(s); ok {
		return date, nil
	}
	numbers, month := dateParts(s)
	var y, m, d string
	switch n := len(numbers); {
	case n == 0 || n > 3 || n == 3 && month != "":
	case len(numbers[0]) == 4 && month != "":
		y, m, d = numbers[0], month, strings.Join(numbers[1:], "")
	case len(numbers[0]) == 4:
		numbers = append(numbers, "", "")
		y, m, d = numbers[0], numbers[1], numbers[2]
	case len(numbers[n-1]) != 4:
	case month != "":
		y, m, d = numbers[1], month, numbers[0]
	case n == 2:
		y, m = numbers[1], numbers[0]
	default:
		return orderedDate(s, numbers, order)
	}
	if date, ok := formatDate(y, m, d); ok {
		return date, nil
	}
	return "", notADate(s)
}

// OrderOf returns the order that a date such as 15/03/2024 must be in, or "".
func OrderOf(date string) DateOrder {
	numbers, _ := dateParts(date)
	if len(numbers) != 3 || len(numbers[2]) != 4 {
		return ""
	}
	_, dmyValid := formatDate(numbers[2], numbers[1], numbers[0])
	_, mdyValid := formatDate(numbers[2], numbers[0], numbers[1])
	switch {
	case dmyValid == mdyValid:
		return ""
	case dmyValid:
		return DayFirst
	}
	return MonthFirst
}

func notADate(s string) error {
	return fmt.Errorf("%.60q cannot be read as a day, month or year of the calendar: write it as YYYY-MM-DD, YYYY-MM or YYYY", s)
}

// orderedDate reads three numbers of which the last is the year.
func orderedDate(s string, numbers []string, order DateOrder) (string, error) {
	dmy, dmyValid := formatDate(numbers[2], numbers[1], numbers[0])
	mdy, mdyValid := formatDate(numbers[2], numbers[0], numbers[1])
	dotted := strings.HasPrefix(s, numbers[0]+".") // only day-first countries write dots
	switch {
	case !dmyValid && !mdyValid:
		return "", notADate(s)
	case !dmyValid, mdyValid && order == MonthFirst:
		return mdy, nil
	case !mdyValid, dmy == mdy, order == DayFirst, dotted:
		return dmy, nil
	}
	return numbers[2], fmt.Errorf("the date %.60q %w", s, ErrAmbiguousDate)
}

// numericDate reads a date that is one number: a year, YYYYMMDD with or without
// a time, a spreadsheet's count of days, or Unix seconds,
// milliseconds, microseconds or nanoseconds.
func numericDate(s string) (string, bool) {
	const maxSerialDay = 73051 // the year 2100
	digits, fraction, _ := strings.Cut(s, ".")
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n < 0 || strings.Trim(fraction, "0123456789") != "" {
		return "", false
	}
	switch len(digits) {
	case 4:
		if fraction == "" || fraction == "0" { // a column of years with gaps is saved as floats
			return formatDate(digits, "", "")
		}
	case 5:
		return time.Date(1899, time.December, 30+int(n), 0, 0, 0, 0, time.UTC).Format(time.DateOnly), n < maxSerialDay
	case 8, 14:
		return formatDate(digits[:4], digits[4:6], digits[6:8])
	case 9, 10, 12, 13, 15, 16, 18, 19:
		for n >= 1e10 {
			n /= 1000
		}
		return time.Unix(n, 0).UTC().Format(time.DateOnly), true
	}
	return "", false
}

// dateParts returns the numbers of a date, without its time of day, and the
// number of the month if it is named. An unknown word yields no numbers.
func dateParts(s string) (numbers []string, month string) {
	for s = strings.ToLower(s); s != ""; {
		end := strings.IndexFunc(s+" ", func(r rune) bool { return r < '0' || r > '9' })
		if end > 0 && strings.HasPrefix(s[end:], ":") {
			// The time ends the date, but for the year of "Mon Jan 2 15:04:05 UTC 2006".
			if last := s[strings.LastIndexByte(s, ' ')+1:]; len(numbers) == 1 && len(last) == 4 {
				numbers = append(numbers, last)
			}
			break
		}
		if end > 0 {
			numbers, s = append(numbers, s[:end]), s[end:]
			continue
		}
		end = strings.IndexFunc(s+" ", func(r rune) bool { return !unicode.IsLetter(r) })
		if word := s[:end]; monthNumber(word) != "" {
			month = monthNumber(word)
		} else if !isDateFiller(word) {
			return nil, ""
		}
		s = s[max(end, 1):]
	}
	return numbers, month
}

func monthNumber(word string) string {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), word) {
			return strconv.Itoa(int(m))
		}
	}
	return ""
}

func isDateFiller(word string) bool {
	switch word {
	case "", "st", "nd", "rd", "th", "of", "at", "t", "z", "年", "月", "日", "년", "월", "일":
		return true
	}
	for d := time.Sunday; d <= time.Saturday && len(word) >= 3; d++ {
		if strings.HasPrefix(strings.ToLower(d.String()), word) {
			return true
		}
	}
	return false
}

// formatDate joins a year with an optional month and day, if they are in the
// calendar. Years before 1000 are placeholders such as 0001-01-01.
func formatDate(year, month, day string) (string, bool) {
	parts := []string{year}
	for _, part := range []string{month, day} {
		if len(part) == 1 {
			part = "0" + part
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	date := strings.Join(parts, "-")
	if len(year) != 4 || year[0] == '0' || len(date) > len(time.DateOnly) {
		return "", false
	}
	_, err := time.Parse(time.DateOnly[:len(date)], date)
	return date, err == nil
}

// CompareDates compares two dates as far as both go, so 2019 equals 2019-05 and
// a missing date equals any.
func CompareDates(a, b string) int {
	n := min(len(a), len(b))
	return strings.Compare(a[:n], b[:n])
}

// DateNumber turns YYYY, YYYY-MM or YYYY-MM-DD into YYYYMMDD, and anything else into 0.
func DateNumber(date string) uint32 {
	if date == "" {
		return 0
	}
	number, _ := strconv.ParseUint((strings.ReplaceAll(date, "-", "") + "00000000")[:8], 10, 32)
	return uint32(number)
}
