// Package terminal prints to terminals and pipes: colour, wrapping, tables and
// progress, with all text from outside made harmless. It imports nothing of provd.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

const (
	// pipeWidth is where lines wrap when no terminal says otherwise.
	pipeWidth = 80
	// Lines outside these widths are hard to read.
	minWidth, maxWidth = 40, 100
)

// Printer writes to a terminal or a pipe, and is safe for concurrent use. It
// keeps the first error of a write, so its callers need not check each.
type Printer struct {
	out        io.Writer
	isTerminal bool
	colour     bool
	width      int

	mu  sync.Mutex
	err error
	// showsProgress says that the last line is one that the next write replaces.
	showsProgress bool
}

// NewPrinter uses colour only on a terminal, and only if NO_COLOR is unset or empty.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out, width: pipeWidth}
	file, ok := out.(*os.File)
	if !ok || !IsTerminal(file) || os.Getenv("TERM") == "dumb" || !enableEscapes(file) {
		return p
	}
	p.isTerminal, p.colour = true, os.Getenv("NO_COLOR") == ""
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		p.width = min(max(width, minWidth), maxWidth)
	}
	return p
}

// IsTerminal reports whether a person, not a pipe or a file, is at the other end.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// IsTerminal reports whether the output is a screen.
func (p *Printer) IsTerminal() bool { return p.isTerminal }

// Width is the number of columns that a line should not exceed.
func (p *Printer) Width() int { return p.width }

// Err returns the first error of any write.
func (p *Printer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// Write passes bytes on as they are, so it is not for text from outside that a
// person will read. A progress bar makes way.
func (p *Printer) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err != nil {
		return 0, p.err
	}
	p.clearProgress()
	var n int
	n, p.err = p.out.Write(data)
	return n, p.err
}

// Printf prints what Sprintf returns: every argument but a Text is made safe.
func (p *Printer) Printf(format string, args ...any) {
	_, _ = p.Write([]byte(Sprintf(format, args...))) // kept for Err
}

// JSON prints a value: indented on a terminal, otherwise on one line.
func (p *Printer) JSON(value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if p.isTerminal {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// JSON itself lets the controls from DEL upwards through.
	escaped := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r > '~' && isControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	_, err := p.Write(escaped)
	return err
}
