package web_test

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"provd/api"
	"provd/index"
)

// TestPage runs every flow in one tab of Chromium, each on a server of its own.
func TestPage(t *testing.T) {
	browser := startBrowser(t)
	for name, flow := range map[string]func(*tab){
		"an empty corpus offers the examples": emptyCorpus,
		"overlapping and adjacent matches":    neighbouringMatches,
		"scripts, emoji and Markdown":         everyScript,
		"side by side, by keyboard":           sideBySide,
		"no source":                           noSource,
		"hostile metadata stays text":         hostileMetadata,
		"evidence":                            downloadEvidence,
		"look-up":                             lookUp,
		"compare with my files":               compareFiles,
		"use":                                 use,
		"add and forget":                      addAndForget,
		"keys and roles":                      keysAndRoles,
		"a phone in dark mode":                phoneInTheDark,
	} {
		t.Run(name, func(t *testing.T) { flow(newTab(browser, t, t.TempDir(), index.Options{NoModel: true, NoSync: true})) })
	}
}

func startBrowser(tb testing.TB) context.Context {
	tb.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if found < 0 && os.Getenv("CI") == "true" {
		tb.Fatal("Chromium is not on PATH")
	} else if found < 0 {
		tb.Skip("Chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(names[found]),
		// Without these, each page costs a new process and drawing on an emulated GPU.
		chromedp.DisableGPU, chromedp.Flag("disable-site-isolation-trials", true), chromedp.Flag("disable-back-forward-cache", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(tb.Context()), options...)
	tb.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	tb.Cleanup(closeBrowser)
	if err := chromedp.Do(browser); err != nil {
		tb.Fatal(err)
	}
	return browser
}

// tab is a person at the page. Its methods wait for what they need, and end the test if it never comes.
type tab struct {
	testing.TB
	ctx context.Context
	db  index.Database
	url string
}

func newTab(browser context.Context, tb testing.TB, location string, with index.Options) *tab {
	tb.Helper()
	options := api.Options{Corpus: "Test shelf", Version: "1.2.3", Scratch: index.Options{NoModel: true}}
	server, err := api.Open(func(options index.Options) (index.Database, error) {
		options.NoModel, options.NoSync = with.NoModel, with.NoSync
		return index.Open(tb.Context(), location, options)
	}, options)
	if err != nil {
		tb.Fatal(err)
	}
	listener := httptest.NewServer(server)
	ctx, leave := context.WithCancel(browser)
	p := &tab{tb, ctx, server.Database(), listener.URL}
	p.do(chromedp.EmulateViewport(1200, 900))
	messages, complaints := chromedp.Console(ctx), make(chan []string)
	go func() {
		var all []string
		for message, err := range messages {
			// A refusal by the API is logged too, and is for the page to show.
			if err == nil && (message.IsException() || message.Type == chromedp.ConsoleError && message.Source != "network") {
				all = append(all, message.String())
			}
		}
		complaints <- all
	}()
	tb.Cleanup(func() {
		leave()
		listener.Close()
		if all, err := <-complaints, server.Close(); len(all) > 0 || err != nil {
			tb.Errorf("the console has %q, and closing gave %v", all, err)
		}
	})
	return p
}
