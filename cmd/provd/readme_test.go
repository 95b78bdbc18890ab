package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// shellLines returns the lines of a Markdown text's sh blocks.
func shellLines(markdown string) []string {
	var lines []string
	for _, block := range regexp.MustCompile("(?ms)^```(?:sh|bash)\n(.*?)^```").FindAllStringSubmatch(markdown, -1) {
		lines = append(lines, strings.Split(strings.TrimSpace(strings.ReplaceAll(block[1], "\\\n", " ")), "\n")...)
	}
	return lines
}

// callOf returns what follows the program's name in a line that runs provd.
func callOf(line string) (string, bool) {
	found := regexp.MustCompile(`(?:^|\| )(?:\w+=\S+ )*(?:\./provd|provd|go run \./cmd/provd) (.*)`).FindStringSubmatch(line)
	if found == nil {
		return "", false
	}
	return found[1], true
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// The commands of the README's "Quick start", or else of all before its first
// heading, run in order beside a copy of the examples, without a network. Only
// serve, which never ends, is left out.
func TestQuickStartRuns(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	readme := readPage(t, "../../README.md")
	if _, rest, found := strings.Cut(readme, "\n## Quick start\n"); found {
		readme = rest
	}
	section, _, _ := strings.Cut(readme, "\n## ")
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	var printed []byte
	for _, line := range shellLines(section) {
		call, ok := callOf(line)
		if !ok || strings.HasPrefix(call, "serve") {
			continue
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", strings.NewReplacer("go run ./cmd/provd", "provd", "./provd ", "provd ").Replace(line))
		shell.Dir = folder
		shell.Env = append(os.Environ(), "PROVD_DB=", "PROVD_MODEL=", "PROVD_CACHE="+folder, "HF_HUB_OFFLINE=1", "GORACE=atexit_sleep_ms=0")
		output, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
		printed = append(printed, output...)
	}
	if !strings.Contains(string(printed), "\n[1] ") {
		t.Errorf("no command of the quick start found a source:\n%s", printed)
	}
}

func TestDocumentedCommandsAndOptionsExist(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, page := range append(pages, "../../README.md") {
		lines = append(lines, shellLines(readPage(t, page))...)
	}
	app := newApp()
	app.Setup()
	eachCommand("provd", app.Commands, func(_ string, command *cli.Command) {
		_, examples, _ := strings.Cut(command.Description, "Examples:\n  ")
		lines = append(lines, strings.Split(examples, "\n  ")...)
	})
	quoted, rest := regexp.MustCompile(`"[^"]*"|'[^']*'|\$\([^)]*\)`), regexp.MustCompile(` [|&;#].*`)
	for _, text := range lines {
		call, ok := callOf(text)
		if !ok {
			continue
		}
		line, err := parseLine(app, strings.Fields(rest.ReplaceAllString(quoted.ReplaceAllString(call, "value"), "")))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		}
		flags := append([]cli.Flag{cli.HelpFlag}, line.target(app).Flags...)
		for _, word := range line.flags {
			name, _, isFlag := splitFlag(word)
			if isFlag && !slices.ContainsFunc(flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) }) {
				t.Errorf("%s: there is no option %s", text, word)
			}
		}
	}
}
