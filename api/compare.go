package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/evidence"
	"provd/api/keys"
	"provd/document"
	"provd/index"
	"provd/ingest"
)

// maxOwnDocuments is more than a person's life's work; a larger archive belongs in a database.
const maxOwnDocuments = 20_000

// ownFile is a caller's file, as text.
type ownFile struct {
	// The answer of /v1/extract may be sent as it is.
	_ struct{} `additionalProperties:"true"`

	Name      filled        `json:"name" maxLength:"255"`
	Documents []ownDocument `json:"documents" minItems:"1"`
}

type ownDocument struct {
	ID        string `json:"id,omitempty"`
	URL       string `json:"url,omitempty"`
	Title     string `json:"title,omitempty"`
	Publisher string `json:"publisher,omitempty"`
	Author    string `json:"author,omitempty"`
	Date      string `json:"date,omitempty"`
	License   string `json:"license,omitempty"`
	Source    string `json:"source,omitempty"`
	Text      filled `json:"text"`
}

type extractInput struct {
	Name filled `query:"name" required:"true" maxLength:"255" doc:"The file's name, which tells its format. It is never opened."`
}

type extracted struct {
	Name      filled        `json:"name"`
	Documents []ownDocument `json:"documents"`
	BadRecords
}

type compareRequest struct {
	Question
	Files []ownFile `json:"files" minItems:"1" doc:"As /v1/extract gives them."`
}

func (s *Server) addCompare() {
	register(s, route{
		pattern: "POST /v1/extract", id: "extract", access: access{role: keys.Reader, upload: true}, rawBody: "application/octet-stream",
		summary: "Read the documents of one file, and store nothing",
		about:   "The body is the file, in any format that 'provd ingest' reads. Bad records are listed, and a file that cannot be read is a rejection with line 0.",
	}, s.extract)
	register(s, route{
		pattern: "POST /v1/compare", id: "compare", access: access{role: keys.Reader, upload: true},
		summary: "Trace one text to the caller's own files",
		about:   "The answer is that of /v1/explain. The corpus is neither searched nor changed, and the files are not kept.",
	}, func(ctx context.Context, in *struct{ Body compareRequest }) (*reply[evidence.Account], error) {
		account, err := s.compare(ctx, in.Body.Question, in.Body.Files)
		return &reply[evidence.Account]{account}, err
	})
}

func (s *Server) extract(ctx context.Context, in *extractInput) (*reply[extracted], error) {
	release, err := hold(ctx, s.ownFiles)
	if err != nil {
		return nil, err
	}
	defer release()
	// What a file unpacks to is held to the limit of the request that will bring it back.
	limit := s.options.Limits.uploadBytesOf(callerOf(ctx))
	file, size := extracted{Name: in.Name, Documents: []ownDocument{}}, 0
	for doc, err := range file.setAside(readUpload(ctx, string(in.Name), bodyOf(ctx), ingest.Options{})) {
		if err != nil {
			return nil, err
		}
		own := ownDocument{doc.ID, doc.URL, doc.Title, doc.Publisher, doc.Author, doc.Date, doc.LicenseOriginal, doc.Collection, filled(doc.Text)}
		size += len(doc.Text) + len(doc.ID+doc.URL+doc.Title+doc.Publisher+doc.Author+doc.LicenseOriginal+doc.Collection)
		if file.Documents = append(file.Documents, own); int64(size) > limit || len(file.Documents) > maxOwnDocuments {
			return nil, huma.NewError(http.StatusRequestEntityTooLarge,
				fmt.Sprintf("%s holds more than %d bytes of text or %d documents", in.Name, limit, maxOwnDocuments))
		}
	}
	return &reply[extracted]{file}, nil
}

// compare explains a text by a database that lasts as long as the call.
func (s *Server) compare(ctx context.Context, question Question, files []ownFile) (account evidence.Account, err error) {
	release, err := hold(ctx, s.ownFiles)
	if err != nil {
		return account, err
	}
	defer release()
	docs, err := documentsOf(files)
	if err != nil {
		return account, err
	}
	scratch, err := index.OpenScratch(ctx, s.options.Scratch)
	if err != nil {
		return account, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	if _, err := scratch.Ingest(ctx, index.Stream(docs...), index.IngestOptions{}); err != nil {
		return account, err
	}
	// Whatever their role, callers may read what they sent.
	owner := context.WithValue(ctx, admittedKey{}, admitted{caller: &keys.Key{Role: keys.Auditor}})
	return s.explain(owner, scratch, "", question, true)
}

func documentsOf(files []ownFile) ([]document.Document, error) {
	var docs []document.Document
	for i, file := range files {
		if len(docs)+len(file.Documents) > maxOwnDocuments {
			return nil, huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the files hold more than %d documents", maxOwnDocuments))
		}
		for j, own := range file.Documents {
			record, err := json.Marshal(own)
			if err != nil {
				return nil, err
			}
			doc, err := ingest.FromJSON(record, ingest.Options{})
			if err != nil {
				return nil, huma.Error422UnprocessableEntity(fmt.Sprintf("%s, document %d: %v", file.Name, j+1, err))
			}
			// The number keeps files of the same name from replacing each other.
			doc.File, doc.Line = fmt.Sprintf("%d/%s", i+1, file.Name), j+1
			docs = append(docs, doc)
		}
	}
	return docs, nil
}
