package terminal

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"
)

// screen is a Printer that behaves as on a colour terminal.
func screen(out io.Writer, width int) *Printer {
	return &Printer{out: out, isTerminal: true, colour: true, width: width}
}

func TestNoArgumentCarriesAControl(t *testing.T) {
	type named string
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "before") + "\x1b[2J\u009b\u202e\n\x9b"
		printed := string(Sprintf("%s %v %v %10s %v", s, errors.New(s), named(s), []byte(s), []string{s}))
		if strings.ContainsFunc(printed, isControl) || strings.ToValidUTF8(printed, "") != printed {
			t.Fatalf("printed %q", printed)
		}
	})
}

func TestJSONKeepsTheValueWithoutControls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.String().Draw(t, "text") + "\u007f\u009b\u2066"
		var out strings.Builder
		var got string
		if err := errors.Join(NewPrinter(&out).JSON(want), json.Unmarshal([]byte(out.String()), &got)); err != nil || got != want {
			t.Fatalf("got %q, %v", got, err)
		}
		if strings.ContainsFunc(strings.TrimSuffix(out.String(), "\n"), isControl) {
			t.Fatalf("printed %q", out.String())
		}
	})
}

func TestWrapLosesNothingAndKeepsToTheWidth(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a ", "harbour ", "灯台守", "👩‍🔬 ", "e\u0301te\u0301 ", "\n", "\r\n", "\t", "well-kept "})
	rapid.Check(t, func(t *rapid.T) {
		var spans []Span
		var want string
		for _, piece := range rapid.SliceOf(pieces).Draw(t, "pieces") {
			spans, want = append(spans, Span{Text: piece, Style: Bold}), want+piece
		}
		var out strings.Builder
		screen(&out, 24).Wrap("> ", "> ", spans...)
		for line := range strings.Lines(out.String()) {
			if width := Text(strings.TrimSuffix(line, "\n")).Width(); width > 24 || line[0] != '>' {
				t.Fatalf("a line of %d columns: %q", width, line)
			}
		}
		got := strings.NewReplacer("\x1b[1m", "", "\x1b[0m", "", ">", "").Replace(out.String())
		if squeeze(got) != squeeze(want) {
			t.Fatalf("wrapped %q as %q", want, got)
		}
	})
}

func squeeze(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsSpace), "") }

func TestShortenCutsBetweenCharacters(t *testing.T) {
	for text, want := range map[string]Text{
		"harbour":           "harb…",
		"light":             "light",
		"灯台守":               "灯台…",
		"abce\u0301xy":      "abce\u0301…",
		"a\nb":              "a b",
		"abc👩‍🔬 and others": "abc…",
	} {
		if got := Shorten(text, 5); got != want {
			t.Errorf("Shorten(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTableAlignsByColumnsOnScreen(t *testing.T) {
	var out strings.Builder
	NewPrinter(&out).Table(" ", [][]any{{"灯台", 1200, "x"}, {"a", 7, ""}})
	if want := " 灯台  1,200  x\n a         7\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestPercentNeverRoundsToAllOrNothing(t *testing.T) {
	for fraction, want := range map[float64]string{0: "0%", 0.001: "<1%", 0.824: "82%", 0.999: ">99%", 1: "100%"} {
		if got := Percent(fraction); got != want {
			t.Errorf("Percent(%v) = %s, want %s", fraction, got, want)
		}
	}
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	var pipe, terminal strings.Builder
	for _, p := range []*Printer{NewPrinter(&pipe), screen(&terminal, 80)} {
		bar := p.Progress("Ingesting", InBytes)
		bar.Update(1e6, 4e6)
		time.Sleep(redrawEvery + time.Millisecond)
		bar.Update(2e6, 4e6)
		p.Printf("a note\n")
		bar.Done()
	}
	if pipe.String() != "a note\n" {
		t.Errorf("a pipe got %q", pipe.String())
	}
	for _, want := range []string{"Ingesting", "%", "B/s", "s:", "\r\x1b[Ka note\n"} {
		if !strings.Contains(terminal.String(), want) {
			t.Errorf("no %q in %q", want, terminal.String())
		}
	}
}

func TestAFailedWriteIsKept(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	p := NewPrinter(writer)
	if p.Printf("lost"); !errors.Is(p.Err(), io.ErrClosedPipe) {
		t.Errorf("Err() = %v", p.Err())
	}
}
