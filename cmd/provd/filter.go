package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"provd/attribution"
	"provd/document"
)

// filterFlags select documents by their metadata; filterOf reads them.
func filterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "tier", Usage: "only this licence `TIER`, such as attribution or reserved"},
		&cli.StringSliceFlag{Name: "publisher", Usage: "only the publisher of this `NAME`"},
		&cli.StringSliceFlag{Name: "domain", Usage: "only this `DOMAIN` and its subdomains"},
		&cli.StringFlag{Name: "since", Usage: "only what was published on or after `DATE` (YYYY, YYYY-MM or YYYY-MM-DD)"},
		&cli.StringFlag{Name: "until", Usage: "only what was published on or before `DATE`"},
	}
}

// attributionFlags are filterFlags and --min-confidence; attributionOptions reads them.
func attributionFlags() []cli.Flag {
	return append(filterFlags(), &cli.Float64Flag{
		Name:  "min-confidence",
		Usage: "claim a source only from this `PROBABILITY` up",
		Value: attribution.DefaultMinConfidence,
	})
}

func attributionOptions(c *cli.Context) (attribution.Options, error) {
	confidence := c.Float64("min-confidence")
	if !(confidence > 0 && confidence <= 1) {
		return attribution.Options{}, usagef("--min-confidence is %v: give a number above 0 and at most 1, such as 0.9", confidence)
	}
	filter, err := filterOf(c)
	return attribution.Options{MinConfidence: confidence, Filter: filter}, err
}

func filterOf(c *cli.Context) (attribution.Filter, error) {
	filter := attribution.Filter{
		Publishers: c.StringSlice("publisher"),
		Domains:    commaList(c, "domain"),
		Since:      c.String("since"),
		Until:      c.String("until"),
	}
	var err error
	if filter.Tiers, err = tiersOf(c, "tier"); err != nil {
		return filter, err
	}
	for _, domain := range filter.Domains {
		if err := document.CheckDomain(domain); err != nil && strings.Contains(domain, ".") { // "edu" is a filter too
			return filter, usagef("--domain: %w", err)
		}
	}
	for _, name := range []string{"since", "until"} {
		if date := c.String(name); date != "" && !isDate(date) {
			return filter, usagef("--%s is %q: give a date as YYYY, YYYY-MM or YYYY-MM-DD", name, date)
		}
	}
	return filter, nil
}

func tiersOf(c *cli.Context, flag string) (tiers []document.Tier, err error) {
	for _, name := range commaList(c, flag) {
		tier := document.Tier(strings.ToLower(name))
		if !slices.Contains(document.Tiers(), tier) {
			return nil, usagef("unknown tier %q: the tiers are %s", name, strings.Trim(fmt.Sprint(document.Tiers()), "[]"))
		}
		tiers = append(tiers, tier)
	}
	return tiers, nil
}

// commaList reads a repeatable flag whose values can never hold a comma, and so
// may also be listed with commas.
func commaList(c *cli.Context, name string) []string {
	var values []string
	for _, list := range c.StringSlice(name) {
		for value := range strings.SplitSeq(list, ",") {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func isDate(date string) bool {
	return slices.ContainsFunc([]string{"2006", "2006-01", time.DateOnly}, func(layout string) bool {
		_, err := time.Parse(layout, date)
		return err == nil
	})
}
