package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"provd/document"
	"provd/index/indextest"
)

// patience is how long a step may take on a busy machine. Only a failure waits that long.
const patience = 30 * time.Second

func (p *tab) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	p.check(chromedp.Do(ctx, steps...))
}

// open loads a view, having added some documents to the corpus.
func (p *tab) open(view string, docs ...document.Document) {
	p.Helper()
	if len(docs) > 0 {
		indextest.Ingest(p, p.db, docs...)
	}
	p.do(chromedp.Navigate(p.url + "/#/" + view))
}

// script fills each %s of some JavaScript with a value as JSON.
func script(format string, values ...any) string {
	for i, value := range values {
		encoded, _ := json.Marshal(value)
		values[i] = encoded
	}
	return fmt.Sprintf(format, values...)
}

func eval[T any](p *tab, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	p.check(err)
	return value
}

func (p *tab) wait(what string, done func() bool) {
	p.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			p.Fatalf("gave up waiting for %s\nThe page says:\n%s", what, eval[string](p, "document.body.innerText"))
		}
	}
}

// until waits for an expression to be truthy, even across a reload.
func (p *tab) until(expression string) {
	p.Helper()
	p.wait(expression, func() bool {
		holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return holds
	})
}

// find returns an expression for the first visible element of a selector that has a text.
func (p *tab) find(selector, text string) string {
	p.Helper()
	expression := script(`[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && e.textContent.includes(%s))`, selector, text)
	p.until(expression)
	return expression
}

func (p *tab) sees(selector string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		p.find(selector, text)
	}
}

func (p *tab) lacks(selector, text string) {
	p.Helper()
	p.until(script(`![...document.querySelectorAll(%s)].some((e) => e.checkVisibility() && e.textContent.includes(%s))`, selector, text))
}

func (p *tab) texts(selector string) []string {
	p.Helper()
	return eval[[]string](p, script(`[...document.querySelectorAll(%s)].map((e) => e.textContent)`, selector))
}

// click uses the mouse, so it misses an element that something covers.
func (p *tab) click(selector, text string) {
	p.Helper()
	at := eval[[]float64](p, `((e) => { e.scrollIntoView({ block: "center" }); const r = e.getClientRects()[0];
		return [r.x + r.width / 2, r.y + r.height / 2]; })(`+p.find(selector, text)+`)`)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *tab) enter(selector, value string) {
	p.Helper()
	p.until(`((e) => { e.focus(); e.value = ` + script("%s", value) + `; return true; })(` + p.find(selector, "") + `)`)
}

// drop drops files, given as names and contents in turn.
func (p *tab) drop(selector string, files ...string) {
	p.Helper()
	eval[bool](p, `((target, files) => {
		const dataTransfer = new DataTransfer();
		while (files.length) dataTransfer.items.add(new File([files[1]], files.splice(0, 2)[0]));
		return target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
	})(`+p.find(selector, "")+script(", %s)", files))
}

// trace submits a text, and requires that the answer shows every character of it.
func (p *tab) trace(text string) {
	p.Helper()
	p.enter("[name=text]", text)
	p.click("form .primary", "")
	p.sees(".account", "")
	if shown := strings.Join(p.texts("#marked"), ""); shown != text {
		p.Fatalf("the page shows %q for %q", shown, text)
	}
}
