package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/attribution"
	"provd/audit/job"
	"provd/audit/logs"
	"provd/audit/summary"
	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/index"
	"provd/outfile"
)

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "trace many outputs, and report on them",
		ArgsUsage: "FILE...",
		Description: describe("Reads lines of {\"id\", \"text\", \"prompt\"}, API logs, chat exports, CSV, Parquet or\n"+
			"a folder of texts, and prints a summary. A bad record gets an error in place of\n"+
			"its result, the rest is traced, and the exit status is 3.",
			"provd audit outputs.jsonl --out results.jsonl",
			"provd audit logs/ --report audit.html --group-by model --control human.jsonl",
			"provd audit outputs.jsonl --fail-on opted-out --fail-on verbatim:1%",
			"provd audit quiz.csv --field text=question --clean quiz-clean.jsonl"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write one result for each output, in order, to `FILE` (- for stdout)"},
			&cli.StringFlag{Name: "format", Usage: "the `FORMAT` of --out: jsonl or csv", DefaultText: "by the file's name"},
			&cli.StringFlag{Name: "report", Usage: "write a self-contained HTML report to `FILE`"},
			&cli.BoolFlag{Name: "resume", Usage: "take over the results of a run that was stopped"},
			&cli.StringSliceFlag{Name: "field", Usage: "read text, prompt, id or conversation from another field, as `FIELD=NAME`"},
			&cli.StringSliceFlag{Name: "group-by", Usage: "give the figures for each value of `FIELD`, such as model"},
			&cli.StringSliceFlag{Name: "control", Usage: "measure false claims on `FILE`, texts known to have no source"},
			&cli.StringSliceFlag{Name: "baseline", Usage: "compare novelty with `FILE`, human text from outside the corpus"},
			&cli.StringFlag{Name: "pool", Usage: "divide `AMOUNT` among publishers by attributed share"},
			&cli.StringSliceFlag{Name: "fail-on", Usage: "exit with 4 on a `CONDITION`: a tier or verdict, a rate, or both as verbatim:1%"},
			&cli.BoolFlag{Name: "benchmark", Usage: "the files are a benchmark's items: report which are in the corpus"},
			&cli.StringFlag{Name: "clean", Usage: "write the benchmark's other items to `FILE`, as JSON Lines"},
			jsonFlag(),
		}, attributionFlags()),
		Action: runAudit,
	}
}

func runAudit(c *cli.Context) error {
	work, err := auditJob(c)
	if err != nil {
		return err
	}
	paths := slices.Concat(work.Logs, work.Control, work.Baseline)
	if err := checkPaths(paths); err != nil {
		return err
	}
	problems := connectReader(c, paths, &work.Reading)
	work.Rejected = func(err error) { problems.reject(err) }
	work.Resuming = func(results int) { view.Resuming(stderr(c), results) }

	return withTracer(c, func(db job.Database) error {
		bar := stderr(c).Progress("Auditing", terminal.InBytes)
		work.Reading.Progress = bar.Update
		found, err := work.Run(c.Context, db)
		if bar.Done(); err != nil {
			return err
		}
		return printAudit(c, work, found, problems.rejected)
	})
}

// withTracer calls use with the corpus as it is now, ready to trace texts to.
func withTracer(c *cli.Context, use func(job.Database) error) error {
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		return withSnapshot(c, db, func(snapshot index.Snapshot) error {
			inputs, err := db.Inputs(c.Context)
			if err != nil {
				return err
			}
			return use(job.Database{Snapshot: snapshot, Inputs: inputs, Tracer: attribution.New(snapshot, snapshot.Model()).Attribute})
		})
	})
}

func printAudit(c *cli.Context, work *job.Job, found *summary.Summary, rejected int) error {
	if work.Out == "-" {
		view.Audit(stderr(c), found)
	} else if err := printResult(c, found, view.Audit); err != nil {
		return err
	}
	if failures := found.Failures(); len(failures) > 0 {
		return statusf(exitFailOn, "--fail-on %s", strings.Join(failures, "\n--fail-on "))
	}
	return rejectedStatus(rejected)
}

func auditJob(c *cli.Context) (*job.Job, error) {
	work := &job.Job{
		Logs: c.Args().Slice(), Control: c.StringSlice("control"), Baseline: c.StringSlice("baseline"),
		Out: c.String("out"), Report: c.String("report"), Clean: c.String("clean"),
		Resume: c.Bool("resume"), Benchmark: c.Bool("benchmark"), Detailed: c.Bool("json"),
		Layout:  logs.Options{GroupBy: commaList(c, "group-by")},
		Version: currentVersion(), Stdout: stdout(c),
	}
	var err error
	if work.Attribution, err = attributionOptions(c); err != nil {
		return nil, err
	}
	if work.Layout.Fields, err = logs.ParseFields(c.StringSlice("field")); err != nil {
		return nil, usagef("--field: %w", err)
	}
	if c.IsSet("pool") {
		if work.Pool, err = summary.ParseAmount(c.String("pool")); err != nil {
			return nil, usagef("--pool: %w", err)
		}
	}
	for _, condition := range commaList(c, "fail-on") {
		gate, err := summary.ParseGate(condition)
		if err != nil {
			return nil, usagef("--fail-on: %w", err)
		}
		work.Gates = append(work.Gates, gate)
	}
	format := strings.ToLower(c.String("format"))
	work.CSV = format == "csv" || format == "" && strings.EqualFold(filepath.Ext(work.Out), ".csv")
	switch {
	case format != "" && format != "csv" && format != "jsonl":
		err = errors.New("--format is jsonl or csv")
	case work.Out == "-" && c.Bool("json"):
		err = errors.New("--json and --out - would both write to stdout")
	case format == "" && !work.CSV:
		err = cmp.Or(work.Check(), outfile.JSONLines().Check(work.Out))
	default:
		err = work.Check()
	}
	if err != nil {
		return nil, usagef("%w", err)
	}
	return work, nil
}
