package report

import "strconv"

// Bars is a horizontal bar chart, for categories with long names.
type Bars struct {
	Title string
	// Max is the value of a full bar, which is drawn as a track behind each.
	// With 0 there is no track, and the largest value fills the width.
	Max  float64
	Bars []Bar
}

// Bar is one category.
type Bar struct {
	Label string
	Value float64
	// Text is the value as it is written beside the bar.
	Text string
	// Low and High draw an interval over the bar, if High is above Low.
	Low, High float64
	// Muted greys a bar that is only context.
	Muted bool
}

type barView struct {
	Bar
	Width, From, To string
}

func (b Bars) view() (string, any) {
	full := b.Max
	for _, bar := range b.Bars {
		full = max(full, bar.Value, bar.High)
	}
	share := func(value float64) string { return coordinate(100*ratio(value, full)) + "%" }
	rows := make([]barView, len(b.Bars))
	for i, bar := range b.Bars {
		rows[i] = barView{Bar: bar, Width: share(bar.Value)}
		if bar.High > bar.Low {
			rows[i].From, rows[i].To = share(bar.Low), share(bar.High)
		}
	}
	return "bars", struct {
		Title    string
		HasTrack bool
		Rows     []barView
	}{b.Title, b.Max > 0, rows}
}

// ratio is value/full, and 0 for what cannot be drawn.
func ratio(value, full float64) float64 {
	if value > 0 && full > 0 {
		return min(1, value/full)
	}
	return 0
}

func coordinate(value float64) string { return strconv.FormatFloat(value, 'f', 1, 64) }
