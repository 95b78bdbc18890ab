package api

import (
	"bytes"
	"context"

	"provd/api/evidence"
	"provd/api/keys"
	"provd/index"
)

// Question is a text to explain. It is exported because huma passes over an
// embedded struct that is not.
type Question struct {
	Text   filled `json:"text" doc:"The output to trace."`
	Prompt string `json:"prompt,omitempty" doc:"What the user supplied. It is never credited to the corpus."`
}

type explainRequest struct {
	Question
	Unbilled bool `json:"unbilled,omitempty" doc:"Keep this text out of the usage ledger."`
}

type evidenceRequest struct {
	Question
	evidence.Statement
	Files []ownFile `json:"files,omitempty" doc:"Search these instead of the corpus, as /v1/compare does."`
}

type evidenceReply struct {
	ContentType        string `header:"Content-Type"`
	ContentDisposition string `header:"Content-Disposition"`
	Body               []byte
}

func (s *Server) addExplain() {
	register(s, route{
		pattern: "POST /v1/explain", id: "explain", access: access{role: keys.Reader},
		summary: "Trace one text, and explain the result in words",
		about:   "The text comes back cut at its matches, each beside as much of its source as the role may see.",
	}, func(ctx context.Context, in *struct{ Body explainRequest }) (*reply[evidence.Account], error) {
		account, err := s.explain(ctx, s.db, s.options.Corpus, in.Body.Question, in.Body.Unbilled)
		return &reply[evidence.Account]{account}, err
	})
	register(s, route{
		pattern: "POST /v1/evidence", id: "evidence", access: access{role: keys.Reader, upload: true},
		content: bytesOf("text/html"),
		summary: "Trace one text, and give the evidence as a printable file",
		about:   "The file is that of 'provd attribute --report', within what the role may see. It adds nothing to the usage ledger.",
	}, s.evidence)
}

// explain traces a text in a database, which has no name if it is the caller's own.
func (s *Server) explain(ctx context.Context, db index.Database, name string, question Question, unbilled bool) (evidence.Account, error) {
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return evidence.Account{}, err
	}
	defer snapshot.Release()
	result, err := s.attributeIn(ctx, snapshot, &attributeRequest{
		Text: question.Text, Prompt: question.Prompt, TraceOptions: TraceOptions{Excerpts: true, Unbilled: unbilled},
	})
	if err != nil {
		return evidence.Account{}, err
	}
	return evidence.Explain(string(question.Text), &result, evidence.CorpusOf(name, snapshot)), nil
}

func (s *Server) evidence(ctx context.Context, in *struct{ Body evidenceRequest }) (*evidenceReply, error) {
	request := &in.Body
	file := evidence.File{Statement: request.Statement, Prompt: request.Prompt, Version: s.options.Version}
	var err error
	if len(request.Files) > 0 {
		file.Account, err = s.compare(ctx, request.Question, request.Files)
	} else {
		file.Account, err = s.explain(ctx, s.db, s.options.Corpus, request.Question, true)
	}
	if err != nil {
		return nil, err
	}
	for _, own := range request.Files {
		file.Flags = append(file.Flags, "--corpus", string(own.Name))
	}
	var html bytes.Buffer
	err = file.Write(&html)
	return &evidenceReply{"text/html; charset=utf-8", `attachment; filename="evidence.html"`, html.Bytes()}, err
}
