package summary_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"provd/attribution"
	"provd/audit"
	"provd/audit/summary"
)

func TestWilsonInterval(t *testing.T) {
	if rate := summary.NewRate(10, 100); math.Abs(rate.Low-0.0552) > 1e-4 || math.Abs(rate.High-0.1744) > 1e-4 {
		t.Errorf("%+v", rate)
	}
}

// Conversations here copy in most turns or in almost none, as real ones do. An
// interval that took the turns as independent would hold the truth about half the time.
func TestIntervalsHoldTheTruthWhenTurnsGoTogether(t *testing.T) {
	const audits, truth = 300, 0.2*0.9 + 0.8*0.05
	random := rand.New(rand.NewPCG(1, 2))
	held := 0
	for range audits {
		var findings []audit.Finding
		for range 60 {
			chance := 0.05
			if random.Float64() < 0.2 {
				chance = 0.9
			}
			for turn := range 1 + random.IntN(20) {
				finding := unclaimed("text")
				if finding.Turn = turn; random.Float64() < chance {
					finding.Result.Verdict = attribution.Paraphrase
				}
				findings = append(findings, finding)
			}
		}
		if rate := tallyOf(t, nil, summary.Settings{}, findings...).Summary().Rates.Attributed; rate.Low <= truth && truth <= rate.High {
			held++
		}
	}
	if held < audits*91/100 || held > audits*99/100 {
		t.Errorf("the interval held the truth in %d of %d audits", held, audits)
	}
}

func TestScatteredTurnsOfANamedConversationAreOneUnit(t *testing.T) {
	var findings []audit.Finding
	for i := range 100 {
		finding := unclaimed("text")
		finding.Conversation = strconv.Itoa(i % 5)
		findings = append(findings, finding)
	}
	s := tallyOf(t, nil, summary.Settings{}, findings...).Summary()
	if s.Outputs.Conversations != 5 || s.Rates.Attributed != summary.NewRate(0, 5) {
		t.Errorf("%d conversations, %+v", s.Outputs.Conversations, s.Rates.Attributed)
	}
}

func TestCountsAndGroups(t *testing.T) {
	findings := []audit.Finding{claimed("a", "p", 0.5), claimed("a", "p", 0.25), unclaimed("b"), unclaimed(""), unclaimed("")}
	findings[3].Err, findings[4].Err = attribution.ErrEmptyText, errors.New("bad")
	for i, model := range []string{"x", "y", "y"} {
		findings[i].Groups = []string{model}
	}
	s := tallyOf(t, nil, summary.Settings{GroupBy: []string{"model"}}, findings...).Summary()
	if want := (summary.Counts{Read: 5, Traced: 3, Empty: 1, Rejected: 1, Repeated: 1, Conversations: 3}); s.Outputs != want {
		t.Errorf("counts %+v", s.Outputs)
	}
	if largest := s.Groups[0].Groups[0]; largest.Name != "y" || largest.Rates.Verbatim.Rate != 0.5 || largest.Coverage != 0.125 {
		t.Errorf("group %+v", largest)
	}
	if want := (summary.Use{Name: "p", Outputs: 2, Share: 0.75}); s.Publishers[0] != want || s.Sources[0].Share != 0.75 {
		t.Errorf("publishers %+v", s.Publishers)
	}
	for text, fails := range map[string]bool{"reserved": true, "opted-out": false, "70%": false, "0.6": true, "near-verbatim": false, "Verbatim > 50 %": true} {
		if gate, err := summary.ParseGate(text); err != nil || s.Check(gate).Failed != fails {
			t.Errorf("gate %q: %v, %+v", text, err, s.Check(gate))
		}
	}
}

func TestPayoutSumsToTheCent(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var findings []audit.Finding
		total := 0.0
		for _, thousandths := range rapid.SliceOfN(rapid.IntRange(0, 1000), 0, 30).Draw(r, "shares") {
			findings = append(findings, claimed("a", strconv.Itoa(rapid.IntRange(0, 9).Draw(r, "publisher")), float64(thousandths)/1000))
			total += float64(thousandths) / 1000
		}
		pool := summary.Cents(rapid.Int64Min(1).Draw(r, "pool"))
		payout := tallyOf(t, nil, summary.Settings{}, findings...).Payout(pool)
		sum := payout.Unallocated
		for _, payment := range payout.Payments {
			if exact := float64(pool) * payment.Share / total; math.Abs(float64(payment.Amount)-exact) > 1+exact*1e-9 {
				r.Fatalf("%+v, want about %f cents", payment, exact)
			}
			sum += payment.Amount
		}
		if sum != pool || total > 0 && payout.Unallocated != 0 {
			r.Fatalf("%+v sums to %s", payout, sum)
		}
	})
}

func TestAmbiguousAmountsAndGatesAreRefused(t *testing.T) {
	for text, want := range map[string]summary.Cents{"2500": 250000, "0.5": 50, "12.34": 1234, "2,500": 0, "2.500": 0, "-1": 0, "$5": 0, "": 0, "1e30": 0} {
		if got, err := summary.ParseAmount(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q gave %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"5", "1", "100%", "gpl", "verbatim:", "verbatim:nan", ""} {
		if gate, err := summary.ParseGate(text); err == nil {
			t.Errorf("%q gave %+v", text, gate)
		}
	}
}

func TestFilesAreNamedFromTheirCommonFolder(t *testing.T) {
	var files summary.Files
	for _, path := range []string{"/data/logs/may/a", "/data/logs/may/b", "/data/logs/maybe/c"} {
		files.Add(path, 1, "00")
	}
	if files.Listed[0].Name != "may/a" || files.Listed[2].Name != "maybe/c" {
		t.Errorf("%+v", files.Listed)
	}
}
