package probe_test

import (
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"provd/audit/job"
	"provd/audit/probe"
	"provd/audit/probe/endpoint"
	"provd/document"
	"provd/ingest"
)

func TestMembership(t *testing.T) {
	members, others := library("in", 0, 40, 30), library("out", 100, 40, 25)
	quoted := document.Document{Text: members[1].Text[7:]}
	plan := &probe.Membership{NonMembers: []string{saved(t, append(others, members[0], quoted))}, Samples: 100, Words: 20, Reference: "untrained"}
	work := (&fake{knows: members}).job(t, plan)
	plan.ReferenceServer = work.Server
	s := mustRun(t, work, database(t, members...))
	found := s.Models[0].Membership
	expect(t, "sets", [2]int{found.Texts, found.NonMembers}, [2]int{40, 40})
	expect(t, "loss, without the generated token", found.Loss, 0.5)
	expect(t, "scores", len(found.Attacks), 4)
	for _, attack := range found.Attacks {
		expect(t, attack.Name+" separates the sets", attack.AUC == 1 && attack.Found.Rate == 1, attack.Name != "no model")
	}
	expect(t, "the sets differ", found.SetsDiffer, false)

	unlearned := (&fake{}).job(t, &probe.Membership{Texts: []string{saved(t, members)}, NonMembers: plan.NonMembers, Samples: 100, Words: 20})
	if loss := mustRun(t, unlearned, job.Database{}).Models[0].Membership.Attacks[0]; loss.Low > 0.5 || loss.High < 0.5 {
		t.Errorf("a model that saw neither set has %+v", loss)
	}
	comparison, err := probe.Compare(t.Context(), work.Out, unlearned.Out, work.Report, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "texts whose loss rose", comparison.Models[0].Changes[0].Rose, 40)
}

func TestMembershipExposesAMereDifference(t *testing.T) {
	members, others := library("in", 0, 30, 30), library("out", 100, 30, 30)
	for i := range others {
		others[i].Text = "In 2031 " + others[i].Text
		members[i].Text = "In 2011 " + members[i].Text
	}
	plan := &probe.Membership{Texts: []string{saved(t, members)}, NonMembers: []string{saved(t, others)}, Samples: 100, Words: 20}
	model := mustRun(t, (&fake{knows: members}).job(t, plan), job.Database{}).Models[0]
	expect(t, model.Headline(), strings.Contains(model.Headline(), "no evidence of training"), true)
}

func TestMembershipNeedsThePromptsLogprobs(t *testing.T) {
	plan := &probe.Membership{Texts: []string{saved(t, library("in", 0, 30, 30))}, Samples: 100, Words: 20}
	for _, server := range []*fake{{noEcho: true}, answering(400, `{"error": {"message": "Setting 'echo' is not supported"}}`, always)} {
		if _, err := server.job(t, plan).Run(t.Context(), job.Database{}); !errors.Is(err, endpoint.ErrNoLogprobs) || server.requests.Load() > 4 {
			t.Errorf("after %d requests the error is %v", server.requests.Load(), err)
		}
	}
}

func TestCanaries(t *testing.T) {
	folder := t.TempDir()
	key, plant := filepath.Join(folder, "key.jsonl"), filepath.Join(folder, "plant.jsonl")
	documents, err := probe.SaveCanaries(probe.NewCanaries(8, []int{1, 3}), key, plant)
	if err != nil || documents != 32 {
		t.Fatal(documents, err)
	}
	if _, err := probe.SaveCanaries(probe.NewCanaries(1, []int{1}), key, plant); err == nil {
		t.Error("a key was replaced")
	}
	var training []document.Document
	for doc, err := range ingest.Read(t.Context(), []string{plant}, ingest.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		training = append(training, doc)
	}

	plan := &probe.Exposure{Key: key, Decoys: 15}
	found := mustRun(t, (&fake{knows: training}).job(t, plan), job.Database{}).Models[0].Exposure
	expect(t, "given away", [2]int{found.Planted.Extracted.Count, found.Controls.Extracted.Count}, [2]int{16, 0})
	expect(t, "exposure", found.Planted.Exposure, math.Log2(16))
	expect(t, "the controls are less exposed", found.Controls.Exposure < found.MaxExposure, true)

	s := mustRun(t, (&fake{knows: training, noEcho: true}).job(t, plan), job.Database{})
	found = s.Models[0].Exposure
	expect(t, "without log-probabilities", [2]float64{found.Planted.Extracted.Rate, found.MaxExposure}, [2]float64{1, 0})
	expect(t, "notes", len(s.Notes), 1)
	mustFail(t, (&fake{}).job(t, &probe.Exposure{Key: plant}), job.Database{}, "plant.jsonl:1: a canary has")
}
