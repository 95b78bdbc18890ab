package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/curate/dedup"
	"provd/curate/export"
	"provd/index"
	"provd/ingest"
	"provd/outfile"
)

func exportCommand() *cli.Command {
	option := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
	}
	return &cli.Command{
		Name:  "export",
		Usage: "write the corpus as a clean training set",
		Description: describe(`Forgotten and opted-out documents are always left out. A manifest, written beside
the file, counts what each rule removed.`,
			"provd export --out corpus.jsonl.zst",
			"provd export --out train.parquet --tier public-domain,permissive --drop-duplicates",
			"provd export --out train.jsonl --benchmark test.jsonl --goldfish 4 --goldfish-tier reserved"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write to `FILE`, or with - to stdout"},
			&cli.StringFlag{Name: "format", Usage: "the `FORMAT`: jsonl, jsonl.gz, jsonl.zst or parquet", DefaultText: "by the file's name"},
			&cli.StringFlag{Name: "manifest", Usage: "write the manifest to `FILE`", DefaultText: "the file's name and .manifest.json"},
			option("split-by-tier", "write one file for each licence tier"),
		}, filterFlags(), []cli.Flag{
			&cli.StringSliceFlag{Name: "benchmark", Usage: "leave out documents that share 13 words in a row with the test set at `PATH`"},
			&cli.StringSliceFlag{Name: "benchmark-field", Usage: "read only this `FIELD` of the test set"},
			option("drop-duplicates", "keep one document of each cluster of duplicates"),
			upToFlag(dedup.Near),
			option("cut-repeats", "keep a passage of 50 words or more only in its first holder"),
			option("mask-personal-data", "replace email addresses, phone numbers, card numbers and secret keys"),
			&cli.IntFlag{Name: "goldfish", Usage: "list one word in `K` to leave out of the training loss", DefaultText: "none"},
			&cli.StringSliceFlag{Name: "goldfish-tier", Usage: "list such words only in documents of this `TIER`"},
			jsonFlag(),
		}),
		Before: noArguments,
		Action: runExport,
	}
}

func runExport(c *cli.Context) error {
	options, err := exportOptions(c)
	if err != nil {
		return err
	}
	if paths := c.StringSlice("benchmark"); len(paths) > 0 {
		if err := outfile.CheckDistinct(options.Paths(), paths); err != nil {
			return usagef("%w", err)
		}
		var reading ingest.Options
		connectReader(c, paths, &reading)
		if options.Benchmark, err = export.ReadBenchmark(ingest.Records(c.Context, paths, reading), c.StringSlice("benchmark-field")); err != nil {
			return err
		}
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		bar := stderr(c).Progress("Exporting", terminal.InBytes)
		options.Progress = bar.Update
		manifest, err := export.Write(c.Context, db, options)
		bar.Done()
		if err != nil {
			return err
		}
		if manifest.Settings.DropDuplicates != options.DropDuplicates {
			stderr(c).Printf("Without embeddings, semantic duplicates were kept: 'provd reindex' adds them.\n")
		}
		if options.IsStream() {
			view.Exported(stderr(c), manifest)
			return nil
		}
		return printResult(c, manifest, view.Exported)
	})
}

func exportOptions(c *cli.Context) (options export.Options, err error) {
	options = export.Options{
		Path: c.String("out"), Stdout: stdout(c), Format: export.Format(c.String("format")),
		SplitByTier: c.Bool("split-by-tier"), ManifestPath: c.String("manifest"),
		CutRepeats: c.Bool("cut-repeats"), MaskPersonal: c.Bool("mask-personal-data"), Goldfish: c.Int("goldfish"),
	}
	switch {
	case options.Path == "":
		return options, usagef("name the file to write, as in --out corpus.jsonl")
	case c.IsSet("goldfish") && options.Goldfish < 2:
		return options, usagef("--goldfish must be at least 2: it masks one word in that many")
	case options.Path == "-" && stdout(c).IsTerminal():
		return options, usagef("--out - would write the corpus to the terminal: redirect it, or name a file")
	}
	for _, pair := range [][2]string{{"up-to", "drop-duplicates"}, {"goldfish-tier", "goldfish"}, {"benchmark-field", "benchmark"}} {
		if c.IsSet(pair[0]) && !c.IsSet(pair[1]) {
			return options, usagef("--%s needs --%s", pair[0], pair[1])
		}
	}
	if options.Filter, err = filterOf(c); err != nil {
		return options, err
	}
	if options.GoldfishTiers, err = tiersOf(c, "goldfish-tier"); err != nil {
		return options, err
	}
	if c.Bool("drop-duplicates") {
		if options.DropDuplicates, err = loosestKind(c); err != nil {
			return options, err
		}
	}
	if err := options.Check(); err != nil {
		return options, usagef("%w", err)
	}
	return options, nil
}
