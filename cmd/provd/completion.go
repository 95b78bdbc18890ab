package main

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

var (
	//go:embed completion/provd.bash
	bashCompletion string
	//go:embed completion/provd.zsh
	zshCompletion string
	//go:embed completion/provd.fish
	fishCompletion string
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		ArgsUsage: "bash|zsh|fish",
		Description: describe("The script completes commands, options and file names.",
			"source <(provd completion bash)",
			"provd completion fish > ~/.config/fish/completions/provd.fish"),
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "words", Hidden: true}},
		Action: runCompletion,
	}
}

func runCompletion(c *cli.Context) error {
	if c.Bool("words") {
		for _, word := range completions(newApp(), c.Args().Slice()) {
			stdout(c).Printf("%s\n", word)
		}
		return nil
	}
	script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Args().First()]
	if script == "" || c.NArg() > 1 {
		return usagef("name one shell: bash, zsh or fish")
	}
	_, err := stdout(c).Write([]byte(script))
	return err
}

// completions returns the commands or options that may stand for the last of
// the words typed. With none, the shell offers file names.
func completions(app *cli.App, typed []string) []string {
	if len(typed) == 0 {
		return nil
	}
	partial := typed[len(typed)-1]
	line, err := parseLine(app, typed[:len(typed)-1])
	if err != nil {
		return nil
	}
	command := line.target(app)
	var choices []string
	for _, subcommand := range command.VisibleCommands() {
		choices = append(choices, subcommand.Name)
	}
	if strings.HasPrefix(partial, "-") {
		for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
			choices = append(choices, "--"+flag.Names()[0])
		}
	}
	return slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, partial) })
}
