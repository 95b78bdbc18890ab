package terminal

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Text is fit to print as it is: its only escape sequences are styles.
type Text string

// Safe returns s as one line that cannot move the cursor, change colours or
// reorder its surroundings. Line breaks and tabs become spaces.
func Safe(s string) Text {
	return Text(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isControl(r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, s))
}

// isControl covers the controls of terminals, and those of writing direction
// whose effect outlasts the text that holds them.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Lines is Safe for a text of several lines; each after the first is indented.
func Lines(s, indent string) Text {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = string(Safe(line))
	}
	return Text(strings.Join(lines, "\n"+indent))
}

// Sprintf is fmt.Sprintf with every argument but a Text made Safe.
func Sprintf(format string, args ...any) Text {
	guarded := make([]any, len(args))
	for i, arg := range args {
		guarded[i] = arg
		if _, fit := arg.(Text); !fit {
			guarded[i] = safeArgument{arg}
		}
	}
	return Text(fmt.Sprintf(format, guarded...))
}

type safeArgument struct{ value any }

func (a safeArgument) Format(state fmt.State, verb rune) {
	_, _ = io.WriteString(state, string(Safe(fmt.Sprintf(fmt.FormatString(state, verb), a.value))))
}

// Style is a look, as the parameters of an SGR escape sequence.
type Style string

// The styles.
const (
	Bold      Style = "1"
	Dim       Style = "2"
	Underline Style = "4"
	Red       Style = "31"
	Green     Style = "32"
	Yellow    Style = "33"
	Blue      Style = "34"
	Magenta   Style = "35"
	Cyan      Style = "36"
)

// And combines two styles.
func (s Style) And(other Style) Style { return s + ";" + other }

// Styled returns a value made safe, in a style if the printer uses colour.
func (p *Printer) Styled(style Style, value any) Text {
	text := Sprintf("%v", value)
	if !p.colour || style == "" || text == "" {
		return text
	}
	return "\x1b[" + Text(style) + "m" + text + "\x1b[0m"
}

// Width is the number of columns that the text fills.
func (t Text) Width() int {
	width := 0
	for rest := string(t); rest != ""; {
		visible, styled, _ := strings.Cut(rest, "\x1b[")
		width += uniseg.StringWidth(visible)
		_, rest, _ = strings.Cut(styled, "m")
	}
	return width
}

// Shorten makes s safe and cuts it, with an ellipsis, to at most width columns.
func Shorten(s string, width int) Text {
	safe := string(Safe(s))
	used, fits := 0, 0
	for graphemes := uniseg.NewGraphemes(safe); graphemes.Next(); {
		if used += graphemes.Width(); used > width {
			return Text(safe[:fits] + "…")
		}
		if used < width {
			_, fits = graphemes.Positions()
		}
	}
	return Text(safe)
}
