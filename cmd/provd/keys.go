package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"provd/api/keys"
	"provd/cmd/provd/view"
	"provd/index"
)

func keysCommand() *cli.Command {
	return &cli.Command{
		Name:  "keys",
		Usage: "add, list and revoke the keys of the HTTP API",
		Description: describe("A reader sees sources and links. A creator also sees the text and usage of one\n"+
			"publisher or domain. An auditor sees all text, and an admin changes the corpus.\n"+
			"From the first key on, every request needs one. A running server obeys at once.",
			"provd keys add chat-app --role reader --rate 200",
			"provd keys add harbour --role creator --domain example.org",
			"provd keys revoke chat-app"),
		Subcommands: []*cli.Command{
			{
				Name: "add", Aliases: []string{"create"}, Usage: "make a key, and print its token once", ArgsUsage: "[NAME]",
				Description: describe("Only the token's hash is stored. A creator needs --publisher or --domain.",
					"KEY=$(provd keys add chat-app)",
					`provd keys add harbour --role creator --publisher "The Harbour Gazette"`),
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "role", Value: string(keys.Reader), Usage: "its `ROLE`: reader, creator, auditor or admin"},
					&cli.StringFlag{Name: "publisher", Usage: "a creator's work is that of the publisher of this `NAME`"},
					&cli.StringFlag{Name: "domain", Usage: "a creator's work is under this `DOMAIN`"},
					&cli.Float64Flag{Name: "rate", Usage: "allow it `N` requests a second", DefaultText: "as serve says"},
					jsonFlag(),
				},
				Action: addKey,
			},
			{
				Name: "list", Usage: "list the keys",
				Description: describe("Revoked keys are listed too, and tokens never.", "provd keys list --json"),
				Flags:       []cli.Flag{jsonFlag()}, Before: noArguments, Action: listKeys,
			},
			{
				Name: "revoke", Usage: "end a key", ArgsUsage: "ID|NAME",
				Description: describe("Requests still need a key after the last one is revoked.", "provd keys revoke chat-app"),
				Flags:       []cli.Flag{jsonFlag()}, Action: revokeKey,
			},
		},
	}
}

func addKey(c *cli.Context) error {
	if c.NArg() > 1 {
		return usagef("give one name, in quotes if it has spaces")
	}
	key := keys.Key{
		Name: c.Args().First(), Role: keys.Role(strings.ToLower(c.String("role"))),
		Publisher: c.String("publisher"), Domain: c.String("domain"), Rate: c.Float64("rate"),
	}
	if err := key.Check(); err != nil {
		return usagef("%w", err)
	}
	return withDatabase(c, index.Options{Create: true}, func(db index.Database) error {
		key, token, err := keys.NewRing(db.State()).Add(c.Context, key)
		if err != nil {
			return err
		}
		if c.Bool("json") {
			return stdout(c).JSON(struct {
				keys.Key
				Token string `json:"token"`
			}{key, token})
		}
		stderr(c).Printf("Added the %s key %s to %s. Keep its token, which cannot be shown again:\n", key.Role, key.ID, corpusName(c))
		stdout(c).Printf("%s\n", token)
		return nil
	})
}

func listKeys(c *cli.Context) error {
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		list, err := keys.NewRing(db.State()).List(c.Context)
		if err != nil {
			return err
		}
		return printResult(c, list, view.Keys)
	})
}

func revokeKey(c *cli.Context) error {
	if c.NArg() != 1 {
		return usagef("give one key's id or name")
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		key, err := keys.NewRing(db.State()).Revoke(c.Context, c.Args().First())
		if err != nil {
			return err
		}
		return printResult(c, key, view.RevokedKey)
	})
}
