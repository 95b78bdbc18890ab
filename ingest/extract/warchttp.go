package extract

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"provd/ingest/record"
)

// archivedResponse is an HTTP response as a crawler stored it.
type archivedResponse struct {
	mediaType string
	header    http.Header
	body      io.Reader
}

// textResponse parses a response. It returns the zero value unless that is a
// success of a type that holds text.
func textResponse(block []byte) archivedResponse {
	response, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(block)), nil) //nolint:bodyclose // it is in memory
	if err != nil || response.StatusCode != http.StatusOK {
		return archivedResponse{}
	}
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	switch mediaType = strings.ToLower(strings.TrimSpace(mediaType)); mediaType {
	case "text/html", "application/xhtml+xml", "text/plain", "text/markdown", "application/pdf":
		return archivedResponse{mediaType, response.Header, response.Body}
	}
	return archivedResponse{}
}

// readBody keeps what there is of a body that the crawler cut short.
func (a archivedResponse) readBody() (body []byte, err error) {
	r := a.body
	switch strings.ToLower(a.header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		r, err = gzip.NewReader(r)
	case "deflate":
		r, err = zlib.NewReader(r)
	case "br":
		r = brotli.NewReader(r)
	}
	if err != nil {
		return nil, err
	}
	if body, err = record.ReadAll(r, record.MaxSize); errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return body, err
}
