package web_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"provd/index"
	"provd/index/indextest"
)

// timeTrace sets window.took to the milliseconds from pressing the button to the
// end of the frame that paints the answer.
const timeTrace = `(window.took = 0, addEventListener("pointerdown", (press) => new MutationObserver((_, observer) => {
	if (!document.querySelector(".account")) return;
	observer.disconnect();
	requestAnimationFrame(() => setTimeout(() => { window.took = performance.now() - press.timeStamp; }));
}).observe(document.body, { childList: true, subtree: true }), { once: true }), true)`

// BenchmarkTrace times the page on long texts, each a new mixture of outputs.
func BenchmarkTrace(b *testing.B) {
	location, outputs := indextest.Measured(b)
	browser := startBrowser(b)
	for _, words := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(words, "-words"), func(b *testing.B) {
			p, random := newTab(browser, b, location, index.Options{}), rand.New(rand.NewPCG(1, 1))
			p.open("trace")
			var times []float64
			sources := 0
			for b.Loop() {
				p.enter("[name=text]", indextest.Mixture(random, outputs, words))
				p.until("document.body.offsetHeight && " + timeTrace) // the pasted text is laid out first
				p.click("form .primary", "")
				p.until("window.took")
				times, sources = append(times, eval[float64](p, "window.took")), sources+len(p.texts(".source"))
				p.click("button", "New text")
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(times[len(times)-1], "slowest-ms")
			b.ReportMetric(float64(sources)/float64(len(times)), "sources")
		})
	}
}
