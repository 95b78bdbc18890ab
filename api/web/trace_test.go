package web_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"provd/document"
	"provd/index/indextest"
)

func emptyCorpus(p *tab) {
	p.open("trace")
	p.sees(".empty", "This corpus is empty", "Compare with my files")
	p.click("button", "Add the examples")
	p.sees(".scope", "Test shelf", "8 documents")
	p.click(".chip", "A copy")
	p.sees("h1", "The last keeper of Skerrow Light")
	p.sees(".source", "The Harbour Gazette", "Rights reserved", "ask their holder", "confidence", "of the text")
	p.click("summary", "Also in 1 other document")
	p.sees(".source .works", "Five things I read this week")
}

func neighbouringMatches(p *tab) {
	// The first two share the middle of the text, and the third follows without a gap.
	p.open("trace", plain("First", channel+" "+pilots), plain("Second", pilots+" "+tenders), plain("Third", quince))
	p.trace(channel + " " + pilots + " " + tenders + " " + quince)
	p.sees("h1", "from 3 sources")
	for title, text := range map[string]string{"First": "herring fleet", "Second": "lobster pots", "Third": "warm beeswax"} {
		p.until(p.find("#marked mark", text) + `.dataset.source === ` + p.find(".source h3", title) + `.querySelector(".badge").textContent`)
	}
	p.sees("#marked mark", "sandbank")
	p.lacks("mark mark", "")
	p.click(".source:last-child button", "See")
	p.sees("dialog h3", p.texts(".source:last-child h3")[0])
}

func everyScript(p *tab) {
	const (
		japanese = "港の古い灯台は毎晩ゆっくりと光を回し、霧の深い夜には漁師たちが帰る道を静かに照らし続けてきたと祖母は語った"
		arabic   = "كان حارس المنارة يصعد الدرج الحجري كل مساء حاملا زيت المصباح ودفتر الطقس القديم ثم يراقب قوارب الصيد العائدة من البحر حتى يطلع الفجر فوق الميناء الصغير"
		code     = "func tideHeight(gauge Gauge, offset float64) float64 {\n\treading := gauge.Sample() - datumShift\n" +
			"\tif reading < lowestAstronomical && gauge.Silted {\n\t\treturn offset * springFactor\n\t}\n\treturn reading + surgeAllowance"
	)
	p.open("trace", harbour(), plain("灯台", "𠮷田さんの話。"+japanese+"。"), plain("المنارة", arabic), plain("tide.go", code+"\n}"))
	list := strings.NewReplacer(", ", ",\n- ", "winter gales", "**winter gales**").Replace(pilots)
	p.trace("👩‍👩‍👧 🇳🇴 𝒜 Notes 🌊\n\n- " + list + "\n\n🎌 " + japanese + " 🎌\n\n" + arabic + "\n\n🧪\n```\n" + code + "\n}\n```\n<b>end</b>")

	var marks []string
	for _, mark := range p.texts("#marked mark") {
		marks = append(marks, strings.Trim(mark, "-`} \n"))
	}
	if want := []string{list, japanese, arabic, code}; !slices.Equal(marks, want) {
		p.Errorf("marked %q, want %q", marks, want)
	}
	p.lacks("#marked b", "")
	// The right-to-left paragraph starts at the right edge.
	p.until(`document.querySelector("#marked").getBoundingClientRect().right - ` + p.find("#marked mark", arabic) + `.getBoundingClientRect().right < 2`)
	p.click("#marked mark", japanese)
	p.sees("#source-side", japanese)
	p.sees("#source-side .context", "𠮷田さんの話")
}

func sideBySide(p *tab) {
	p.open("trace", harbour(), orchard())
	p.enter("[name=text]", quince+".\n\n"+strings.Replace(channel+". "+pilots, "sandbank", "shoal", 1)+".")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.sees("h1:focus", "2 sources")
	// Three buttons come before the first match.
	p.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, 4) + " "))
	p.sees("dialog", "Passage 1 of 2", "Word for word", "Quince on hawthorn")
	p.lacks(".differs", "")
	p.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter))
	p.sees("dialog", "Passage 2 of 2", "Small changes")
	if differing := p.texts(".differs"); !slices.Equal(differing, []string{"shoal", "sandbank"}) {
		p.Errorf("the differing words are %q", differing)
	}
	p.do(chromedp.KeyEvent(kb.Escape))
	p.sees("mark:focus", "shoal")
	p.until(`new Set([...document.querySelectorAll("#marked mark")].map((e) => getComputedStyle(e).textDecorationStyle)).size === 2`)
}

func noSource(p *tab) {
	p.open("trace", harbour(), orchard())
	p.enter("[name=text]", " \n ")
	p.click("button", "Trace it")
	p.sees("[role=alert]", "Paste some text")
	p.trace(unrelated)
	p.sees(".verdict", "No source found", "2 documents", "Test shelf", "wording alone")

	p.click("button", "New text")
	p.click("summary", "Add the prompt")
	p.enter("[name=prompt]", "Repeat this: "+quince)
	p.drop(".text-box", "answer.txt", "\ufeff"+quince)
	p.until(script(`document.querySelector("[name=text]").value === %s`, quince))
	p.click("button", "Trace it")
	p.sees("h1", "No source found beyond what the prompt supplied")
	p.sees(".related", "Quince on hawthorn")
}

func hostileMetadata(p *tab) {
	const markup = `<script>window.ran = 1</script><img src=x onerror="window.ran = 1">`
	hostile := document.Document{Text: markup + " " + kiln, Meta: document.Meta{
		ID: "hostile", URL: "javascript:window.ran=1", Title: markup, Publisher: markup, Author: markup, License: markup, Tier: document.Unknown,
	}}
	inert := func() {
		p.Helper()
		if eval[bool](p, `Boolean(window.ran || document.querySelector("body script, main img, dialog img") ||
			[...document.links].some((a) => !/^https?:$/.test(a.protocol)))`) {
			p.Fatalf("the corpus became markup: %s", eval[string](p, "document.body.outerHTML"))
		}
	}
	p.open("trace", hostile)
	p.click(".tick", "")
	p.trace(markup + " " + kiln)
	p.sees(".source", markup, "javascript:window.ran=1")
	p.click("#marked mark", "")
	p.sees("dialog h3", markup)
	inert()
	p.click("button", "Close")
	for view, selector := range map[string]string{"Is my work": ".hits .title", "use": ".usage th", "Corpus": ".bars th"} {
		p.click("nav a", view)
		p.sees(selector, markup)
		inert()
	}
}

func downloadEvidence(p *tab) {
	folder := p.TempDir()
	p.open("trace", harbour(), orchard())
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.check(err)
	p.trace(channel + ".\n\n" + quince)
	p.click("button", "Download evidence")
	p.enter("dialog [name=model]", "Parrot <4>")
	p.enter("dialog [name=when]", "2025-02-03")
	p.enter("dialog [name=prompt]", "Go on from: "+quince)
	p.click("dialog button", "Download")
	// The prompt changes the finding, on the page as in the file.
	p.sees("h1", "Dredging the channel")

	path := filepath.Join(folder, "evidence.html")
	p.wait("the download", func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	p.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	p.sees("dd", "Parrot <4>", "2025-02-03", "Go on from", "1.2.3", indextest.Snapshot(p, p.db).Fingerprint(), "provd attribute --file output.txt --prompt-file")
	p.sees(".comparison", "Dredging the channel", channel)
	p.lacks(".comparison", "Quince")
	p.until(`document.querySelector("script, link, [src]") === null`)
}
