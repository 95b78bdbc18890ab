package main

import (
	"time"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/view"
	"provd/index"
	"provd/index/qdrant"
)

func copyCommand() *cli.Command {
	return &cli.Command{
		Name:      "copy",
		Usage:     "copy the database into a Qdrant cluster",
		ArgsUsage: "qdrant://HOST:PORT/COLLECTION",
		Description: describe("Documents, blocks, restrictions, keys and usage are added to what the cluster\n"+
			"holds. Run the same command again to resume.",
			"provd copy qdrant://localhost:6334/corpus",
			"provd copy --db news.db 'qdrant://a,b,c/news?shards=6&replicas=2&tls=true'"),
		Flags: []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || !qdrant.IsAddress(c.Args().First()) {
				return usagef("name the cluster to copy to, such as qdrant://localhost:6334/corpus; to copy to a folder, use backup")
			}
			return withAble(c, func(db *index.Local) error {
				started, bar := time.Now(), stderr(c).Progress("Copying", "documents")
				receipt, err := qdrant.Copy(c.Context, db, c.Args().First(), indexOptions(c, index.Options{}), bar.Update)
				if bar.Done(); err != nil {
					return err
				}
				return printResult(c, view.Ingested{IngestReceipt: receipt, Seconds: time.Since(started).Seconds()}, view.Ingest)
			})
		},
	}
}
