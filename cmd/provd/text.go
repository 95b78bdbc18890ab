package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"provd/attribution"
	"provd/cmd/provd/terminal"
)

// givenText returns a command's text, from its arguments, --file or stdin.
// Messages call it by a noun, such as "phrase".
func givenText(c *cli.Context, noun string) (string, error) {
	text := strings.Join(c.Args().Slice(), " ")
	var err error
	switch {
	case c.IsSet("file") && c.NArg() > 0:
		err = usagef("give the %s either as an argument or with --file", noun)
	case c.IsSet("file"):
		text, err = readText(c, c.String("file"))
	case c.NArg() == 0 && terminal.IsTerminal(os.Stdin):
		err = usagef("give the %s as an argument, with --file or on stdin", noun)
	case textIsOnStdin(c):
		text, err = readText(c, "-")
	case !utf8.ValidString(text):
		err = usagef("the %s is not UTF-8", noun)
	}
	if err == nil && strings.TrimSpace(text) == "" {
		err = usagef("the %s is empty", noun)
	}
	return text, err
}

func textIsOnStdin(c *cli.Context) bool {
	if c.IsSet("file") {
		return c.String("file") == "-"
	}
	return c.NArg() == 0 || c.NArg() == 1 && c.Args().First() == "-"
}

// readText reads a text file, or stdin for "-". A byte order mark is no part of the text.
func readText(c *cli.Context, path string) (string, error) {
	var source io.Reader
	if path == "-" {
		source, path = stdin(c), "stdin"
	} else {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	decoded := transform.NewReader(source, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, attribution.MaxTextBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > attribution.MaxTextBytes {
		return "", fmt.Errorf("%s is longer than the limit of %d MiB", path, attribution.MaxTextBytes>>20)
	}
	number := 0
	for line := range bytes.Lines(data) {
		switch number++; {
		case !utf8.Valid(line):
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text: save it as plain text in UTF-8", path, number)
		case bytes.IndexByte(line, 0) >= 0:
			return "", fmt.Errorf("%s:%d: there is a NUL byte, as in binary files and UTF-16: save it as plain text in UTF-8", path, number)
		}
	}
	return string(data), nil
}
