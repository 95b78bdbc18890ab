package main

import (
	"context"
	"os"

	"github.com/urfave/cli/v2"

	"provd/api"
	"provd/api/proxy"
	"provd/api/view"
	"provd/attribution"
	"provd/guard"
)

func proxyFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "upstream", Usage: "cite and guard the OpenAI-compatible server at this base `URL`, which ends in /v1"},
		&cli.StringFlag{Name: "policy", Usage: "allow, cite, redact or stop by the rules in this YAML or JSON `FILE`", DefaultText: "cite; stop opted-out documents"},
		&cli.BoolFlag{Name: "footnotes", Usage: "append the sources to the upstream's text, in place of annotations"},
	}
}

// proxyConfig returns nil if no proxy is asked for.
func proxyConfig(c *cli.Context) (*proxy.Config, error) {
	if !c.IsSet("upstream") {
		if c.IsSet("policy") || c.IsSet("footnotes") {
			return nil, usagef("--policy and --footnotes apply to --upstream, which is missing")
		}
		return nil, nil
	}
	upstream, err := proxy.ParseUpstream(c.String("upstream"))
	if err != nil {
		return nil, usagef("--upstream: %w", err)
	}
	config := &proxy.Config{Upstream: upstream, Footnotes: c.Bool("footnotes")}
	if c.IsSet("policy") {
		content, err := os.ReadFile(c.String("policy"))
		if err != nil {
			return nil, err
		}
		policy, err := guard.ParsePolicy(c.String("policy"), content)
		if err != nil {
			return nil, err
		}
		config.Policy = *policy
	}
	return config, nil
}

func mountProxy(ctx context.Context, server *api.Server, config *proxy.Config) error {
	config.Snapshot, config.Record = server.Database().Snapshot, server.Record
	config.View = func(result attribution.Result) any { return view.Reader(result) }
	handler, err := proxy.New(ctx, *config)
	if err == nil {
		server.MountProxy(handler)
	}
	return err
}
