package report

import (
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// Plot is values from zero up, over a row of categories.
type Plot struct {
	Title string
	// Axis names what the labels are, such as "words".
	Axis   string
	Labels []string
	// Series are told apart by colour and by dashes, up to four of them.
	Series []Series
	// Percent says that the values are fractions.
	Percent bool
}

// Series has one value for each label. NaN is a gap.
type Series struct {
	Name   string
	Values []float64
}

// Columns draws a Plot as upright bars: a histogram.
type Columns Plot

// Lines draws a Plot as curves.
type Lines Plot

// The drawing's geometry, in the units of its view box.
const (
	plotLeft, plotRight = 64.0, 752.0
	plotTop, plotBottom = 20.0, 210.0
	gridLines           = 4
	seriesStyles        = 4
	// columnFill is how much of a category's width its columns take.
	columnFill = 0.76
	// maxWrittenValues is the most values that can be written over columns, and labels under them.
	maxWrittenValues = 16
)

type plotView struct {
	Plot
	Grid, Ticks []plotMark
	Drawn       []seriesView
}

type seriesView struct {
	Name   string
	Style  int
	Path   string
	Points []plotMark
}

type plotMark struct{ X, Y, Left, Width, Height, Text, Tip string }

func (b Columns) view() (string, any) { return "columns", Plot(b).layOut(true) }
func (b Lines) view() (string, any)   { return "lines", Plot(b).layOut(false) }

func (p Plot) layOut(sideBySide bool) plotView {
	view := plotView{Plot: p}
	step := p.gridStep()
	y := func(value float64) float64 { return plotBottom - (plotBottom-plotTop)*ratio(value, step*gridLines) }
	for line := range gridLines + 1 {
		value := step * float64(line)
		view.Grid = append(view.Grid, plotMark{Y: coordinate(y(value)), Text: p.gridText(value)})
	}
	slot := (plotRight - plotLeft) / float64(max(1, len(p.Labels)))
	centre := func(i int) float64 { return plotLeft + slot*(float64(i)+0.5) }
	for i := 0; i < len(p.Labels); i += 1 + (len(p.Labels)-1)/maxWrittenValues {
		view.Ticks = append(view.Ticks, plotMark{X: coordinate(centre(i)), Text: p.Labels[i]})
	}
	for s, series := range p.Series {
		drawn := seriesView{Name: series.Name, Style: s % seriesStyles}
		width := slot * columnFill / float64(len(p.Series))
		var path strings.Builder
		pen := "M"
		for i, value := range series.Values[:min(len(series.Values), len(p.Labels))] {
			if !isFinite(value) {
				pen = "M"
				continue
			}
			x := centre(i)
			if sideBySide {
				x += width * (float64(s) - float64(len(p.Series)-1)/2)
			}
			point := plotMark{
				X: coordinate(x), Y: coordinate(y(value)), Left: coordinate(x - width/2), Width: coordinate(width),
				Height: coordinate(plotBottom - y(value)), Tip: p.Labels[i] + ": " + p.valueText(value),
			}
			if value > 0 && len(p.Labels)*len(p.Series) <= maxWrittenValues {
				point.Text = p.valueText(value)
			}
			path.WriteString(pen + point.X + " " + point.Y)
			pen = "L"
			drawn.Points = append(drawn.Points, point)
		}
		drawn.Path = path.String()
		view.Drawn = append(view.Drawn, drawn)
	}
	return view
}

// gridStep returns the smallest round step whose grid holds every value.
func (p Plot) gridStep() float64 {
	largest, whole := 0.0, !p.Percent
	for _, series := range p.Series {
		for _, value := range series.Values {
			if isFinite(value) {
				largest, whole = max(largest, value), whole && value == math.Trunc(value)
			}
		}
	}
	if largest == 0 && p.Percent {
		largest = 1
	} else if whole {
		largest = max(largest, gridLines)
	}
	power := math.Pow10(int(math.Floor(math.Log10(largest / gridLines))))
	for _, factor := range []float64{1, 2, 2.5, 5} {
		if step := factor * power; step*gridLines >= largest && (!whole || step == math.Trunc(step)) {
			return step
		}
	}
	return 10 * power
}

func (p Plot) gridText(value float64) string {
	if p.Percent {
		return humanize.Ftoa(100*value) + "%"
	}
	if value >= 1e6 {
		return strings.ReplaceAll(humanize.SIWithDigits(value, 2, ""), " ", "")
	}
	return humanize.Commaf(math.Round(value*1e6) / 1e6)
}

func (p Plot) valueText(value float64) string {
	if p.Percent {
		return Percent(value)
	}
	return humanize.Commaf(math.Round(value*100) / 100)
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
