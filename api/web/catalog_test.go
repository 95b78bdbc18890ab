package web_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"provd/api/keys"
	"provd/document"
)

func lookUp(p *tab) {
	docs := []document.Document{harbour(), orchard(), plain("Renamed", harbour().Text), plain("Scrapbook", kiln+". "+tenders)}
	for i := range 20 {
		docs = append(docs, plain(fmt.Sprint("Node.js tip ", i), fmt.Sprint("Tip number ", i)))
	}
	p.open("lookup", docs...)
	p.sees(".scope", "Test shelf", "24 documents")
	p.click(".hits a", "Next")
	p.sees(".hits", "21 to 24 of 24")
	p.click(".facets a", "Rights reserved")
	p.sees(".hits", "1 document found", "Quince on hawthorn")

	for _, c := range [][3]string{
		{"http://www.harbour.example.org/dredging/?utm_source=mail", "", "Dredging the channel"},
		{"example.net", "", "Quince on hawthorn"},
		{"marine desk", "author", "Dredging the channel"},
		{"orchard", "publisher", "Quince on hawthorn"},
		{"Node.js", "", "20 documents found"},
		{"orchard", "title", "Nothing found"},
	} {
		p.enter("select", c[1])
		p.enter("[name=q]", c[0])
		p.do(chromedp.KeyEvent(kb.Enter))
		p.sees(".hits", c[2])
	}

	p.click("summary", "Paste the work")
	p.enter("[name=text]", harbour().Text)
	p.click("button", "Find it and its copies")
	p.sees(".holders", "of this text is in the corpus", "Dredging the channel", "Renamed", "Scrapbook", "No licence stated", "Test shelf")
}

func compareFiles(p *tab) {
	p.open("compare")
	p.enter("[name=text]", kiln)
	p.click("form button", "Compare")
	p.sees("[role=alert]", "Add at least one")

	path := filepath.Join(p.TempDir(), "chapter.txt")
	p.check(os.WriteFile(path, []byte(quince), 0o600))
	p.do(chromedp.SetUploadFiles(".drop-zone input", []string{path}))
	p.drop(".drop-zone", "chapter.txt", kiln, "photo.png", "\x00\x00\x00\x00")
	p.sees(".files [role=alert]", "photo.png")
	p.drop(".drop-zone", "posts.jsonl", `{"text": "`+tenders+`"}`+"\n{broken\n")
	p.sees(".files li", "1 document, 1 left out", "Line 2")
	p.trace(kiln + ". " + quince + ". " + tenders)
	p.sees(".account", "3 sources", "3 documents", "that you supplied")

	p.click("button", "Edit")
	p.click(".files button", "Remove")
	p.trace(quince)
	p.sees("h1", "No source found")
	p.click("nav a", "Corpus")
	p.sees(".empty", "This corpus is empty")
	p.lacks("#forget, .empty a", "documents")
}

func use(p *tab) {
	p.open("trace", harbour(), orchard())
	p.trace(quince)
	p.click("nav a", "use")
	p.sees(".usage", "No use is recorded")

	p.click("nav a", "Trace")
	p.click("button", "New text")
	p.click(".tick", "Count it")
	p.trace(quince + ". " + channel)
	p.click("nav a", "use")
	p.sees(".usage", "2 uses", "Quince on hawthorn", "Dredging the channel")
	p.sees(".timeline .bar", "")

	p.enter("[name=name]", "harbour gazette")
	p.enter("form .field:last-of-type select", "month")
	p.click("button", "Show")
	p.sees(".usage", "1 use", "31 words attributed", "each month")
	p.enter("[name=name]", "Harbour")
	p.click("button", "Show")
	p.sees(".usage", "No document is listed under exactly “Harbour”")
	p.enter("select", "domain")
	p.enter("[name=name]", "https://www.example.org/")
	p.click("button", "Show")
	p.sees(".usage", "1 use", "Dredging the channel")
	p.click("nav a", "Is my work")
	p.click(".hits li:has([href*=orchard]) a", "See its use")
	p.sees(".usage > h2", "Quince on hawthorn")
}

func addAndForget(p *tab) {
	p.open("corpus", harbour())
	p.sees(".bars", "Credit required", "Harbour Gazette", "example.org")
	p.enter("#add [name=publisher]", "Pottery Notes")
	p.enter("#add [name=license]", "CC0-1.0")
	p.drop("#add .drop-zone", "kiln.jsonl", `{"title": "Salt firing", "text": "`+kiln+`"}`+"\n{broken\n")
	p.sees("#add .files", "1 added, 1 rejected", "Line 2")
	p.sees(".bars", "Pottery Notes", "Public domain")

	p.enter("#forget select", "domains")
	p.enter("#forget input", harbour().URL)
	p.click("button", "Review")
	p.sees("#forget [role=alert]", "such as example.org")
	p.enter("#forget input", "https://www.example.org/")
	p.click("button", "Review")
	p.sees("dialog", "Dredging the channel")
	p.click("button", "Cancel")

	p.enter("#forget select", "publishers")
	p.enter("#forget input", "Pottery Notes")
	p.click("button", "Review")
	p.sees("dialog", "Salt firing")
	p.click("button", "Cancel")
	p.click("button", "Review")
	p.click("button", "Erase 1 document")
	p.sees("dialog", "1 document erased")
	p.click("button", "Close")
	p.sees(".figures", "1 forgotten")
	p.lacks(".bars", "Pottery Notes")

	p.click(".bars a", "Harbour Gazette")
	p.click("button", "Forget…")
	p.click("button", "Restrict")
	p.sees(".hits .tier", "Opted out")
}

func keysAndRoles(p *tab) {
	token := func(key keys.Key) string {
		_, token, err := keys.NewRing(p.db.State()).Add(p.Context(), key)
		p.check(err)
		return token
	}
	reader, creator := token(keys.Key{Role: keys.Reader}), token(keys.Key{Role: keys.Creator, Publisher: "Orchard Press"})
	signIn := func(token string) {
		p.enter("[name=key]", token)
		p.click("button", "Sign in")
	}
	p.open("corpus", harbour(), orchard())
	signIn("wrong")
	p.sees("[role=alert]", "unknown or revoked")
	signIn(reader)
	p.sees(".bars", "Orchard Press")
	p.lacks("#add, #forget", "")
	p.click("nav a", "use")
	p.sees("main", "creator’s key")
	p.click("nav a", "Trace")
	p.trace(quince)
	p.click("#marked mark", "")
	p.sees("dialog", "shown only to its publisher")
	p.lacks("#source-side", "raffia")

	p.click("button", "Close")
	p.click("button", "Sign out")
	signIn(creator)
	p.sees("#caller", "creator")
	p.trace(quince)
	p.click("#marked mark", "")
	p.sees("#source-side", "raffia")
}

func phoneInTheDark(p *tab) {
	const width = 320
	long := harbour()
	long.Title = "Donaudampfschifffahrtselektrizitätenhauptbetriebswerkbauunterbeamtengesellschaft"
	long.Publisher, long.URL = long.Title, long.URL+"/"+long.Title
	p.do(chromedp.EmulateViewport(width, 640))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	p.check(err)
	fits := func(selector string) {
		p.Helper()
		p.sees(selector, "")
		if !eval[bool](p, `[...document.querySelectorAll("html, dialog")].every((e) => e.scrollWidth <= e.clientWidth)`) {
			p.Errorf("the view with %s scrolls sideways", selector)
		}
	}
	p.open("trace", long)
	fits(".scope")
	p.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/g).every((channel) => channel < 64)`)
	p.click(".tick", "")
	p.trace(channel)
	fits(".source")
	p.click("#marked mark", "")
	fits("dialog")
	p.click("button", "Close")
	for view, selector := range map[string]string{"Is my work": ".hits", "Compare": ".drop-zone", "use": ".timeline", "Corpus": ".bars"} {
		p.click("nav a", view)
		fits(selector)
	}
}
