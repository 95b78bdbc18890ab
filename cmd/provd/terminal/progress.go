package terminal

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// redrawEvery is often enough to look alive, and too seldom to cost anything.
const redrawEvery = 100 * time.Millisecond

// Unit is what a progress bar counts: a plural noun, or InBytes.
type Unit string

// InBytes counts in kB, MB and GB.
const InBytes Unit = "bytes"

// Progress is a bar with a rate and the time left. It is safe for concurrent
// use, and a nil Progress shows nothing.
type Progress struct {
	printer *Printer
	label   string
	unit    Unit
	bar     *progressbar.ProgressBar // nil until the first update
	total   int64
}

// Progress returns a bar that appears with its first update, or nil if the
// printer is no terminal. End it with Done.
func (p *Printer) Progress(label string, unit Unit) *Progress {
	if !p.isTerminal {
		return nil
	}
	return &Progress{printer: p, label: string(Safe(label)), unit: unit}
}

// Update shows how much is done. A total of 0 or less means that it is not known.
func (g *Progress) Update(done, total int64) {
	if g == nil {
		return
	}
	g.printer.mu.Lock()
	defer g.printer.mu.Unlock()
	if total <= 0 {
		total = -1
	} else {
		// The library retires a full bar, but work often goes on after the last byte is read.
		total++
		done = min(done, total-1)
	}
	if g.bar == nil || total != g.total {
		g.printer.clearProgress()
		g.bar, g.total = g.newBar(total), total
	}
	g.printer.showsProgress = true
	_ = g.bar.Set64(done) // a bar that cannot be drawn harms no result
}

func (g *Progress) newBar(total int64) *progressbar.ProgressBar {
	rate := progressbar.OptionShowIts()
	if g.unit == InBytes {
		rate = progressbar.OptionShowBytes(true)
	}
	return progressbar.NewOptions64(total, rate,
		progressbar.OptionSetWriter(g.printer.out),
		progressbar.OptionSetDescription(g.label),
		progressbar.OptionSetItsString(string(g.unit)),
		progressbar.OptionSetWidth(g.printer.width/5),
		progressbar.OptionSetPredictTime(true),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionThrottle(redrawEvery),
	)
}

// Waiting shows, in place of the bar, that work of unknown length goes on.
func (g *Progress) Waiting(label string) {
	if g == nil {
		return
	}
	g.printer.Printf("%s…", label)
	g.printer.mu.Lock()
	defer g.printer.mu.Unlock()
	g.printer.showsProgress = true
}

// Done takes the progress off the screen.
func (g *Progress) Done() {
	if g == nil {
		return
	}
	g.printer.mu.Lock()
	defer g.printer.mu.Unlock()
	g.bar = nil
	g.printer.clearProgress()
}

// clearProgress needs the printer's lock.
func (p *Printer) clearProgress() {
	if p.showsProgress {
		p.showsProgress = false
		_, _ = io.WriteString(p.out, "\r\x1b[K")
	}
}
