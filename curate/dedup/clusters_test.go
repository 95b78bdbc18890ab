package dedup_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"provd/curate/curatetest"
	"provd/curate/dedup"
	"provd/document"
	"provd/embedding/embeddingtest"
	"provd/index"
	"provd/index/indextest"
)

var doc = curatetest.Doc

func find(t *testing.T, db index.Database) dedup.Report {
	t.Helper()
	report, err := dedup.Find(t.Context(), indextest.Snapshot(t, db), dedup.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// wantCopies takes, for each copy's id, its kind and origin as "near of a".
func wantCopies(t *testing.T, report dedup.Report, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, cluster := range report.Clusters {
		for _, c := range cluster.Copies {
			got[c.ID] = fmt.Sprintf("%s of %s", c.Kind, cluster.Origin.ID)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("copies are\n%v, want\n%v", got, want)
	}
}

func TestEachKindOfCopyJoinsItsOrigin(t *testing.T) {
	w := curatetest.NewWriter(1)
	text := w.Text(400)
	sentences := strings.Fields(text)
	db := indextest.New(t,
		doc("exact", "2021", text), doc("reformatted", "2022", w.Reformat(text)), doc("edited", "2023", w.Edit(text, 0.1)),
		doc("other", "2018", w.Text(400)), doc("holder", "2024", w.Text(300)+" "+text),
		doc("signs", "", "* * *"), doc("other signs", "", "?!"))
	indextest.Ingest(t, db, doc("work", "2020-05", text), doc("wrapped", "2024", w.Text(30)+" "+text+" "+w.Text(30)),
		doc("reordered", "2024", strings.Join(slices.Concat(sentences[200:], sentences[:200]), " ")))
	report := find(t, db)
	wantCopies(t, report, map[string]string{
		"exact": "exact of work", "reformatted": "reformatted of work",
		"edited": "near of work", "wrapped": "near of work", "reordered": "near of work",
	})
	want := []dedup.Bin{{From: 1, To: 1, Works: 4}, {From: 2, To: 2, Passages: 1}, {From: 3, To: 4}, {From: 5, To: 8, Works: 1}}
	if !slices.Equal(report.Histogram, want) || report.Clusters[0].OriginUncertain || report.Embeddings {
		t.Errorf("got %+v", report)
	}
}

func TestSharedTextAloneMakesNoCluster(t *testing.T) {
	w := curatetest.NewWriter(2)
	notice, form := w.Text(500), w.Text(60)
	var docs []document.Document
	for i, own := range []int{40, 45, 60, 100, 2000, 2000, 2000} {
		docs = append(docs, doc(fmt.Sprint("memo", i), "2001", w.Text(own)+" "+notice))
	}
	for _, place := range []string{"Arran", "Bute"} {
		page := doc(place, "", place+" "+form)
		page.Title = "Climate of " + place
		docs = append(docs, page)
	}
	docs = append(docs, doc("copy", "2002", w.Edit(docs[1].Text, 0.05)))
	wantCopies(t, find(t, indextest.New(t, docs...)), map[string]string{"copy": "near of memo1"})
}

func TestSmallStepsDoNotJoinDifferentWorks(t *testing.T) {
	w := curatetest.NewWriter(3)
	docs := []document.Document{doc("0", "2000", w.Text(500))}
	for i := 1; i < 20; i++ {
		docs = append(docs, doc(fmt.Sprint(i), fmt.Sprint(2000+i), w.Edit(docs[i-1].Text, 0.1)))
	}
	report := find(t, indextest.New(t, docs...))
	if len(report.Clusters) < 4 {
		t.Errorf("%d clusters", len(report.Clusters))
	}
	for _, cluster := range report.Clusters {
		for _, c := range cluster.Copies {
			if c.Similarity < 0.4 {
				t.Errorf("%s has %v of %s", c.ID, c.Similarity, cluster.Origin.ID)
			}
		}
	}
}

func TestManyCopiesMakeOneClusterInAnyOrder(t *testing.T) {
	w := curatetest.NewWriter(4)
	docs := []document.Document{doc("work", "1900", w.Text(300))}
	for i := range 500 {
		docs = append(docs, doc(fmt.Sprint("copy", i), "2020", w.Edit(docs[0].Text, 0.08)), doc(fmt.Sprint("other", i), "", w.Text(300)))
	}
	report := find(t, indextest.New(t, docs...))
	if len(report.Clusters) != 1 || report.Duplicates != 500 {
		t.Errorf("%d duplicates in %d clusters", report.Duplicates, len(report.Clusters))
	}
	slices.Reverse(docs)
	first, _ := json.Marshal(report)
	if second, _ := json.Marshal(find(t, indextest.New(t, docs...))); !slices.Equal(first, second) {
		t.Error("the report depends on the order of ingest")
	}
}

func TestUndatedCopiesHaveAnUncertainOrigin(t *testing.T) {
	w := curatetest.NewWriter(5)
	text := w.Text(100)
	report := find(t, indextest.New(t, doc("b", "", text), doc("a", "", text)))
	if cluster := report.Clusters[0]; cluster.Origin.ID != "a" || !cluster.OriginUncertain {
		t.Errorf("got %+v", cluster)
	}
}

func TestOnlyAGrantIsFreer(t *testing.T) {
	for _, c := range []struct {
		copy, origin document.Tier
		want         bool
	}{
		{document.PublicDomain, document.Reserved, true},
		{document.Attribution, document.NonCommercial, true},
		{document.Permissive, document.Unknown, true},
		{document.NoDerivatives, document.OptedOut, true},
		{document.Reserved, document.Unknown, false},
		{document.Unknown, document.OptedOut, false},
		{document.ShareAlike, document.ShareAlike, false},
		{document.NonCommercial, document.PublicDomain, false},
	} {
		if dedup.Freer(c.copy, c.origin) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestARewriteIsADuplicateAndTheSameTopicIsNot(t *testing.T) {
	embeddingtest.Model(t)
	const work = `The harbour council voted on Tuesday to close the old swing bridge for eighteen months, after
		divers found that two of its iron piers had rusted almost through. Traffic will be sent round by the quarry road,
		which adds four miles to the journey. Shopkeepers on the island fear that summer visitors will stay away, and have
		asked for a passenger ferry. The engineer, who inspected the piers in March, said that repairs would cost less than a new crossing.`
	const rewrite = `On Tuesday, members of the harbour council decided that the historic swing bridge must shut for eighteen months,
		because divers discovered two iron piers nearly rusted away. Drivers are to use the quarry road instead, a detour of four miles.
		Island shopkeepers worry about losing summer visitors, so they want a passenger ferry. According to the engineer who inspected
		them in March, repairs are cheaper than building a new crossing.`
	const sameTopic = `A ferry served the island long before any engineer thought of a crossing. The swing bridge opened in 1887, and
		visitors still gather to watch it turn for the fishing boats. Its iron was cast in the town, and stone for the piers came down
		from the quarry by sledge. The harbour council employs a keeper, who greases the gears each morning and rings a bell to stop the traffic.`
	db := indextest.Open(t, index.Options{}, doc("work", "2020", work), doc("rewrite", "2021", rewrite), doc("history", "2021", sameTopic))
	wantCopies(t, find(t, db), map[string]string{"rewrite": "semantic of work"})
}
