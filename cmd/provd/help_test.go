package main

import (
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// eachCommand visits every command and subcommand, with the words that call it.
func eachCommand(prefix string, commands []*cli.Command, visit func(call string, command *cli.Command)) {
	for _, command := range commands {
		visit(prefix+" "+command.Name, command)
		eachCommand(prefix+" "+command.Name, command.Subcommands, visit)
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	eachCommand("provd", newApp().Commands, func(call string, command *cli.Command) {
		_, examples, _ := strings.Cut(command.Description, "Examples:\n")
		if command.Usage == "" || !strings.Contains(examples, call) {
			t.Errorf("%s needs a Usage, and a Description made by describe with an example of it", call)
		}
		for _, flag := range command.VisibleFlags() {
			if described, ok := flag.(cli.DocGenerationFlag); !ok || described.GetUsage() == "" {
				t.Errorf("%s --%s has no Usage", call, flag.Names()[0])
			}
			if required, ok := flag.(cli.RequiredFlag); ok && required.IsRequired() {
				t.Errorf("%s --%s is Required: check it with usagef instead", call, flag.Names()[0])
			}
		}
	})
}
