package api

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path"
	"strings"

	"provd/api/keys"
	"provd/document"
	"provd/index"
	"provd/ingest"
)

// maxRejections caps the rejected records that a receipt lists.
const maxRejections = 100

type addRequest struct {
	Documents []json.RawMessage `json:"documents" doc:"Records as 'provd ingest' reads them: text, and any of id, url, title, author, publisher, date and license."`
}

// RecordDefaults are the parameters of the routes that add documents. They are
// exported because huma passes over an embedded struct that is not.
type RecordDefaults struct {
	License    string `query:"license" doc:"For records that have none."`
	Publisher  string `query:"publisher" doc:"For records that have none."`
	Background bool   `query:"background" doc:"Match these documents, but never credit them."`
}

type addInput struct {
	RecordDefaults
	Body addRequest
}

type uploadInput struct {
	RecordDefaults
	Name filled `query:"name" required:"true" maxLength:"255" doc:"The file's name, which tells its format. It is never opened."`
}

type addReceipt struct {
	index.IngestReceipt
	BadRecords
}

// BadRecords are those of a request that could not be read.
type BadRecords struct {
	Rejected   int         `json:"rejected"`
	Rejections []rejection `json:"rejections" doc:"The first 100."`
}

// setAside yields a stream without its bad records, which it lists.
func (b *BadRecords) setAside(docs iter.Seq2[document.Document, error]) iter.Seq2[document.Document, error] {
	b.Rejections = []rejection{}
	return func(yield func(document.Document, error) bool) {
		for doc, err := range docs {
			if bad, ok := errors.AsType[*ingest.RecordError](err); ok {
				if b.Rejected++; b.Rejected <= maxRejections {
					b.Rejections = append(b.Rejections, rejection{bad.Line, bad.Err.Error()})
				}
			} else if !yield(doc, err) {
				return
			}
		}
	}
}

type rejection struct {
	Line  int    `json:"line" doc:"The record's line or number, from 1; 0 for a whole file."`
	Error string `json:"error"`
}

func (s *Server) addIngest() {
	adding := access{role: keys.Admin, upload: true, untimed: true}
	register(s, route{
		pattern: "POST /v1/documents", id: "add", access: adding,
		summary: "Add or update documents",
		about:   "A bad record is listed in the receipt, and the rest are stored.",
	}, s.addRecords)
	register(s, route{
		pattern: "POST /v1/upload", id: "upload", access: adding, rawBody: "application/octet-stream",
		summary: "Add the documents of one file",
		about:   "The body is the file, in any format that 'provd ingest' reads. A file that cannot be read is a rejection with line 0.",
	}, s.addFile)
}

func (d *RecordDefaults) options() ingest.Options {
	return ingest.Options{License: d.License, Publisher: d.Publisher, Background: d.Background}
}

func (s *Server) addRecords(ctx context.Context, in *addInput) (*reply[addReceipt], error) {
	receipt, err := store(ctx, s.db, func(yield func(document.Document, error) bool) {
		for i, record := range in.Body.Documents {
			doc, err := ingest.FromJSON(record, in.options())
			if err != nil {
				err = &ingest.RecordError{Line: i + 1, Err: err}
			}
			if !yield(doc, err) {
				return
			}
		}
	})
	return &reply[addReceipt]{receipt}, err
}

func (s *Server) addFile(ctx context.Context, in *uploadInput) (*reply[addReceipt], error) {
	receipt, err := store(ctx, s.db, readUpload(ctx, string(in.Name), bodyOf(ctx), in.options()))
	return &reply[addReceipt]{receipt}, err
}

// readUpload yields the documents of an uploaded file. A file's path is part of
// the identity of those without a URL, and an upload has only a name, so its hash
// stands in for the folder: two files named chapter1.txt never replace each other.
func readUpload(ctx context.Context, name string, data []byte, options ingest.Options) iter.Seq2[document.Document, error] {
	name = path.Base(strings.ReplaceAll(strings.ToValidUTF8(name, "_"), `\`, "/"))
	hash := sha256.Sum256(data)
	file := fmt.Sprintf("upload:%x/%s", hash[:8], name)
	return func(yield func(document.Document, error) bool) {
		for doc, err := range ingest.ReadBytes(ctx, name, data, options) {
			doc.File = file
			if !yield(doc, err) {
				return
			}
		}
	}
}

// store ingests a stream, and lists its bad records instead of ending at one.
func store(ctx context.Context, db index.Database, docs iter.Seq2[document.Document, error]) (receipt addReceipt, err error) {
	receipt.IngestReceipt, err = db.Ingest(ctx, receipt.setAside(docs), index.IngestOptions{})
	return receipt, err
}
