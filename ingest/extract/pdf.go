package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"provd/ingest/input"
	"provd/ingest/record"
)

const (
	// maxPDFTime bounds one file. A thousand pages take some seconds.
	maxPDFTime = 5 * time.Minute
	// maxPDFMemory, in WebAssembly's pages of 64 KiB, is 1 GiB.
	maxPDFMemory = 1 << 14
)

// PDF reads PDF files with PDFium, which runs as WebAssembly without access to
// files or the network. The zero value is ready and safe for concurrent use. It
// costs nothing until the first file is read.
type PDF struct {
	once  sync.Once
	pool  pdfium.Pool
	cache wazero.CompilationCache
	err   error
}

func (p *PDF) start() {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxPDFMemory).WithCloseOnContextDone(true)
	// Compiling takes seconds, so the result is kept in the user's cache if there is one.
	if folder, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(folder, "provd", "pdfium")); err == nil {
			p.cache, config = cache, config.WithCompilationCache(cache)
		}
	}
	p.pool, p.err = webassembly.Init(webassembly.Config{
		MaxTotal: runtime.GOMAXPROCS(0), RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
}

// Close stops the engine. No Read may be under way.
func (p *PDF) Close() {
	if p.pool != nil {
		_ = p.pool.Close() // it only frees memory
	}
	if p.cache != nil {
		_ = p.cache.Close(context.Background())
	}
}

// Read returns a file's text, title and author. It gives no date: when a file
// was made is not when it was published.
func (p *PDF) Read(ctx context.Context, data []byte) (record.Object, error) {
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return nil, errors.New("the file is not a PDF")
	}
	if !bytes.Contains(data, []byte("%%EOF")) {
		return nil, input.ErrCutOff
	}
	if p.once.Do(p.start); p.err != nil {
		return nil, fmt.Errorf("the PDF engine did not start: %w", p.err)
	}
	engine, err := p.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxPDFTime, fmt.Errorf("the PDF took longer than the limit of %v", maxPDFTime))
	defer cancel()
	killed := make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		_ = engine.Kill() // it only stops work and frees memory
		close(killed)
	})
	found, err := readPDF(engine, data)
	if !spare() {
		<-killed
		return nil, context.Cause(ctx)
	}
	_ = engine.Close() // it only frees memory
	return found, err
}

func readPDF(engine pdfium.Pdfium, data []byte) (record.Object, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) {
		return nil, errors.New("the PDF is locked with a password")
	} else if err != nil {
		return nil, fmt.Errorf("the PDF is damaged or cut off: %w", err)
	}
	pages, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	var all strings.Builder
	for i := range pages.PageCount {
		page, err := engine.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
		if err != nil {
			return nil, fmt.Errorf("page %d of the PDF is damaged: %w", i+1, err)
		}
		if all.WriteString(page.Text + "\n\n"); all.Len() > record.MaxSize {
			return nil, record.ErrTooLarge
		}
	}
	// PDFium marks a hyphen that splits a word between lines.
	text := strings.TrimSpace(strings.NewReplacer("\x02", "", "\ufffe", "", "\x00", "").Replace(unixLines(all.String())))
	if text == "" {
		return nil, fmt.Errorf("%w: if it is a scan, run OCR on it first", ErrNoText)
	}
	info := func(tag string) string {
		value, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: tag})
		if err != nil {
			return ""
		}
		return value.Value
	}
	title := info("Title")
	if strings.HasPrefix(title, "Microsoft Word - ") || strings.Contains(title, `:\`) || strings.EqualFold(title, "untitled") {
		title = "" // put there by a printer driver
	}
	return fields("text", text, "title", title, "author", info("Author")), nil
}
