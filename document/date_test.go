package document_test

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"provd/document"
)

func TestParseDateReadsEverySpellingOfADay(t *testing.T) {
	layouts := []string{
		time.DateOnly, time.DateTime, time.RFC3339Nano, time.RFC1123, time.RFC1123Z, time.UnixDate, time.ANSIC,
		"2006/1/2", "20060102", "20060102150405", "2.1.2006", "January 2, 2006", "Jan. 2, 2006 3:04 PM", "2 January 2006",
		"02-Jan-2006", "Monday, 2 Jan 2006", "2006年1月2日", "2006 Jan 2", " 2006-1-2 ",
	}
	rapid.Check(t, func(t *rapid.T) {
		day := time.Unix(rapid.Int64Range(-1e10, 4e9).Draw(t, "time"), 0).UTC()
		for _, layout := range layouts {
			if got, err := document.ParseDate(day.Format(layout), ""); got != day.Format(time.DateOnly) || err != nil {
				t.Fatalf("ParseDate(%q) = %q, %v", day.Format(layout), got, err)
			}
		}
	})
}

func TestParseDate(t *testing.T) {
	for in, want := range map[string]string{
		"1864": "1864", "1864.0": "1864", "2019-5": "2019-05", "May 2019": "2019-05", "05/2019": "2019-05",
		"3rd of March 2020": "2020-03-03", "13/01/2020": "2020-01-13", "01/13/2020": "2020-01-13", "4/4/2020": "2020-04-04",
		"1512465451": "2017-12-05", "1512465451000": "2017-12-05", "45366": "2024-03-15", "2020-01-01T23:30:00-08:00": "2020-01-01",
		"": "", "soon": "", "2020-02-30": "", "1/2/20": "", "0001-01-01": "", "1990-1995": "", "May": "", "99999": "",
	} {
		got, err := document.ParseDate(in, "")
		if got != want || (err != nil) != (want == "") {
			t.Errorf("ParseDate(%q) = %q, %v; want %q", in, got, err, want)
		}
	}
}

func TestParseDateGuessesNoOrder(t *testing.T) {
	for order, want := range map[document.DateOrder]string{"": "2024", document.DayFirst: "2024-02-01", document.MonthFirst: "2024-01-02"} {
		got, err := document.ParseDate("01/02/2024", order)
		if got != want || errors.Is(err, document.ErrAmbiguousDate) != (order == "") {
			t.Errorf("in order %q: %q, %v", order, got, err)
		}
	}
}
