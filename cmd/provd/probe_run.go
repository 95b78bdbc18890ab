package main

import (
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"provd/audit/job"
	"provd/audit/probe"
	"provd/audit/probe/endpoint"
	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
)

// firstRetryPause makes the default retries span about 8 seconds.
const firstRetryPause = 500 * time.Millisecond

func runProbe(c *cli.Context, plan probe.Plan) error {
	work, err := probeJob(c, plan)
	if err != nil {
		return err
	}
	if err := checkPaths(plan.Files()); err != nil {
		return err
	}
	problems := connectReader(c, plan.Files(), &work.Reading)
	work.Rejected = func(err error) { problems.reject(err) }
	run := func(db job.Database) error {
		bar := stderr(c).Progress("Probing", "attempts")
		work.Progress = bar.Update
		found, err := work.Run(c.Context, db)
		if bar.Done(); err != nil {
			return err
		}
		if err := printResult(c, found, view.Probe); err != nil {
			return err
		}
		missing := terminal.Count(found.Attempts.Missing(), "attempt")
		switch {
		case found.Attempts.Missing() == 0 || c.IsSet("answers"):
			return rejectedStatus(problems.rejected)
		case work.Out == "" && work.Report == "":
			return statusf(exitRejected, "%s failed or lay beyond --budget: a run with --out can be resumed", missing)
		}
		return statusf(exitRejected, "%s failed or lay beyond --budget: add --resume to make only those", missing)
	}
	if !plan.NeedsCorpus() {
		return run(job.Database{})
	}
	return withTracer(c, run)
}

func probeJob(c *cli.Context, plan probe.Plan) (work *probe.Job, err error) {
	if err := checkProbeNumbers(c); err != nil {
		return nil, err
	}
	work = &probe.Job{
		Plan: plan, Models: c.StringSlice("model"), Concurrency: c.Int("concurrency"),
		Limits: endpoint.Limits{Budget: c.Int("budget"), Retries: c.Int("retries"), Timeout: c.Duration("timeout"), FirstPause: firstRetryPause},
		Out:    c.String("out"), Report: c.String("report"), Resume: c.Bool("resume"),
		Version: currentVersion(), Settings: probeSettings(c),
	}
	switch {
	case !c.IsSet("answers"):
		if work.Server, err = serverOf(c, "endpoint", probeKeyVariable); err != nil {
			return nil, err
		}
	case c.IsSet("endpoint") || len(work.Models) > 1:
		return nil, usagef("--answers are those of one model, and need no --endpoint")
	case len(work.Models) == 0:
		work.Models = []string{"chat"}
	}
	if len(work.Models) == 0 || slices.Contains(work.Models, "") {
		return nil, usagef("name the model to probe with --model")
	}
	if err := work.Check(); err != nil {
		return nil, usagef("%w", err)
	}
	return work, nil
}

func serverOf(c *cli.Context, flag, keyVariable string) (endpoint.Server, error) {
	server, err := endpoint.ParseServer(c.String(flag))
	if err != nil {
		return server, usagef("--%s: %w", flag, err)
	}
	if server.Params, err = endpoint.ParseParams(c.StringSlice("param")); err != nil {
		return server, usagef("--param: %w", err)
	}
	server.Key, server.KeyVariable = os.Getenv(keyVariable), keyVariable
	return server, nil
}
