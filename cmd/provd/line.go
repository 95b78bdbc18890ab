package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// commandLine is a command line taken apart. The flag library stops reading
// flags at the first argument, so each line is put in its order beforehand.
type commandLine struct {
	path, flags, arguments []string
}

// parseLine lets flags stand anywhere before a "--".
func parseLine(app *cli.App, args []string) (commandLine, error) {
	var line commandLine
	commands, help := app.Commands, false
	flags := app.Flags
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, hasValue, isFlag := splitFlag(arg)
		switch {
		case arg == "--":
			line.arguments = append(line.arguments, args[i+1:]...)
			i = len(args)
		case name == "help" || name == "h" || arg == "help" && len(commands) > 0:
			help = true
		case isFlag && !hasValue && takesValue(flags, name):
			if i++; i == len(args) {
				return line, usagef("%s needs a value", arg)
			}
			line.flags = append(line.flags, arg, args[i])
		case isFlag:
			line.flags = append(line.flags, arg)
		default:
			at := slices.IndexFunc(commands, func(command *cli.Command) bool { return command.HasName(arg) })
			if at < 0 && len(commands) > 0 {
				return line, unknownCommand(commands, arg)
			}
			if at < 0 {
				line.arguments = append(line.arguments, arg)
				continue
			}
			line.path = append(line.path, arg)
			flags, commands = commands[at].Flags, commands[at].Subcommands
		}
	}
	if help {
		line.flags, line.arguments = []string{"--help"}, nil
	}
	return line, nil
}

func (l *commandLine) command() string {
	return strings.Join(append([]string{"provd"}, l.path...), " ")
}

// target is the command that the line calls, with the program itself as the root.
func (l *commandLine) target(app *cli.App) *cli.Command {
	command := &cli.Command{Subcommands: app.Commands, Flags: app.Flags}
	for _, name := range l.path {
		command = command.Command(name)
	}
	return command
}

func (l *commandLine) normalised() []string {
	return slices.Concat([]string{"provd"}, l.path, l.flags, []string{"--"}, l.arguments)
}

// splitFlag recognises -name, --name and --name=value. Text that merely starts
// with a dash, such as a Markdown list or a negative number, is an argument.
func splitFlag(arg string) (name string, hasValue, isFlag bool) {
	rest, dashed := strings.CutPrefix(arg, "-")
	name, _, hasValue = strings.Cut(strings.TrimPrefix(rest, "-"), "=")
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if !dashed || strings.IndexAny(name, letters) != 0 || strings.Trim(name, letters+"0123456789-_") != "" {
		return "", false, false
	}
	return name, hasValue, true
}

func takesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

func unknownCommand(commands []*cli.Command, name string) error {
	// Three letters in common make a slip of the finger likelier than another word.
	const enough = 3
	for length := len(name); length >= enough; length-- {
		for _, command := range commands {
			if strings.HasPrefix(command.Name, name[:length]) {
				return usagef("unknown command %q: did you mean %q?", name, command.Name)
			}
		}
	}
	return usagef("unknown command %q", name)
}
