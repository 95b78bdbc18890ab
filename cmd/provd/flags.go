package main

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"
)

const defaultDatabase = "provd.db"

// globalFlags are added to every command.
func globalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:        "db",
			Usage:       "the database's `DIR`, or a qdrant:// URL",
			DefaultText: "$PROVD_DB, or " + defaultDatabase,
			Action: func(_ *cli.Context, location string) error {
				// An unset shell variable must not quietly select another database.
				if location == "" {
					return usagef("--db is empty")
				}
				return nil
			},
		},
		&cli.StringFlag{
			Name:    "model",
			Usage:   "read the embedding model from `DIR`, or use the embeddings server at that URL",
			EnvVars: []string{"PROVD_MODEL"},
		},
		&cli.BoolFlag{Name: "no-model", Usage: "work without the embedding model, by wording alone"},
	}
}

// databaseLocation is the folder or URL that the command works on.
func databaseLocation(c *cli.Context) string {
	return cmp.Or(c.String("db"), os.Getenv("PROVD_DB"), defaultDatabase)
}

// embeddingModel is the value of --model, or of --embedding-model where a command has that instead.
func embeddingModel(c *cli.Context) string {
	if takesValue(c.Command.Flags, "embedding-model") {
		return c.String("embedding-model")
	}
	return c.String("model")
}

// jsonFlag belongs on every command that prints a result; printResult reads it.
func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print the result as JSON"}
}

// noArguments is the Before of a command that takes only flags.
func noArguments(c *cli.Context) error {
	if c.NArg() > 0 {
		return usagef("unexpected argument %q", c.Args().First())
	}
	return nil
}
