package ingest

import (
	"errors"
	"fmt"
	"strings"

	"provd/document"
	"provd/ingest/record"
)

// date keeps what is certain of a date, and warns of the rest.
func (m *mapper) date(s string, around *surroundings) string {
	if s == "" || isPlaceholder(s) {
		return ""
	}
	date, err := document.ParseDate(s, m.opts.DateOrder)
	if errors.Is(err, document.ErrAmbiguousDate) {
		if around.dateOrder == nil {
			around.dateOrder = new(m.provenOrder(around.neighbours))
		}
		date, err = document.ParseDate(s, *around.dateOrder)
	}
	if errors.Is(err, document.ErrAmbiguousDate) {
		around.warn(fmt.Errorf("%w, so only its year is kept: pass --date-order %s or %s", err, document.DayFirst, document.MonthFirst))
	} else if err != nil {
		around.warn(fmt.Errorf("the date is left out: %w", err))
	}
	return date
}

// provenOrder returns the order that dates such as 15/03/2024 show, if they all agree.
func (m *mapper) provenOrder(records []Record) document.DateOrder {
	var proven document.DateOrder
	for _, r := range records {
		order := document.OrderOf(metaString(m.resolve(r)[toDate].value))
		if order != "" && proven != "" && order != proven {
			return ""
		}
		proven = max(proven, order)
	}
	return proven
}

// dateIsCrawlTime knows the two layouts that call the time of the crawl "date":
// FineWeb, and the copies of C4, which was crawled in April 2019.
func dateIsCrawlTime(fields record.Object, date any) bool {
	s := record.String(date)
	if !strings.Contains(s, ":") {
		return false
	}
	isC4 := len(fields) == 3 && strings.HasPrefix(s, "2019-04-") && fields.Get("url") != nil
	return isC4 || fields.Get(crawlDump) != nil || fields.Get("metadata."+crawlDump) != nil
}

func isPlaceholder(s string) bool {
	switch strings.ToLower(s) {
	case "none", "nat", "na", "unknown", "n.d.", "-":
		return true
	}
	return isNull(s) || strings.HasPrefix(s, "0000-") || strings.HasPrefix(s, "0001-")
}
