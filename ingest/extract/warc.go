package extract

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"

	"provd/ingest/input"
	"provd/ingest/record"
)

// WARC reads a web archive: responses with status 200 that are HTML, text or
// PDF, and the texts of a WET file. A record's Line is its number among all records.
//
// The container is MIME headers and a length, which net/textproto reads. That way
// a video is skipped, where gowarc would hash it and spool it to disk.
func WARC(ctx context.Context, s *input.Stream, pdf *PDF) record.Batches {
	return func(yield func(record.Batch, error) bool) {
		for number := 1; ; number++ {
			header, block, err := nextWARCRecord(s.Reader)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				if !yield(record.Rejected(number, err), nil) || !errors.Is(err, record.ErrTooLarge) {
					return
				}
			}
			if block != nil && !yield(record.Batch{Size: len(block), Parse: func(emit func(record.Record, error)) {
				if fields, err := warcFields(ctx, header, block, pdf); fields != nil || err != nil {
					emit(record.Record{Line: number, Fields: fields}, err)
				}
			}}, nil) {
				return
			}
		}
	}
}

// nextWARCRecord returns a nil block for a record that can hold no text.
func nextWARCRecord(r *bufio.Reader) (textproto.MIMEHeader, []byte, error) {
	header, err := readWARCHeader(r)
	if err != nil {
		return nil, nil, err
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil || size < 0 {
		return nil, nil, errors.New("the WARC record has no Content-Length")
	}
	var block []byte
	var refusal error
	switch header.Get("WARC-Type") {
	case "response", "conversion":
		if size <= record.MaxSize {
			block = make([]byte, size)
			_, err = io.ReadFull(r, block)
			size = 0
		} else if start, _ := r.Peek(r.Size()); header.Get("WARC-Type") == "conversion" || textResponse(start).mediaType != "" {
			refusal = record.ErrTooLarge
		}
	}
	if err == nil {
		_, err = r.Discard(size)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = input.ErrCutOff
	}
	if err != nil {
		return nil, nil, err
	}
	return header, block, refusal
}

func readWARCHeader(r *bufio.Reader) (textproto.MIMEHeader, error) {
	const maxHeaderSize = 1 << 20
	var lines []byte
	for len(lines) < maxHeaderSize {
		line, err := r.ReadSlice('\n')
		blank := len(bytes.TrimSpace(line)) == 0
		switch {
		case errors.Is(err, io.EOF) && (len(lines) > 0 || !blank):
			return nil, input.ErrCutOff
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		case blank && len(lines) == 0:
		case len(lines) == 0 && !bytes.HasPrefix(line, []byte("WARC/")):
			return nil, errors.New("the WARC file is damaged: no record starts here")
		case blank:
			_, lines, _ = bytes.Cut(append(lines, line...), []byte("\n"))
			return textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(lines), len(lines))).ReadMIMEHeader()
		default:
			lines = append(lines, line...)
		}
	}
	return nil, errors.New("the WARC file is damaged: a header never ends")
}

// warcFields returns nil for what is no text.
func warcFields(ctx context.Context, header textproto.MIMEHeader, block []byte, pdf *PDF) (record.Object, error) {
	address := strings.Trim(header.Get("WARC-Target-URI"), "<>")
	known := fields("id", strings.Trim(header.Get("WARC-Record-ID"), "<>"), "url", address, "crawled", header.Get("WARC-Date"))
	if header.Get("WARC-Type") == "conversion" {
		return append(known, fields("text", string(block))...), nil
	}
	response := textResponse(block)
	if response.mediaType == "" {
		return nil, nil
	}
	body, err := response.readBody()
	if err != nil {
		return nil, fmt.Errorf("%.200q: %w", address, err)
	}
	var found record.Object
	contentType := response.header.Get("Content-Type")
	switch response.mediaType {
	case "application/pdf":
		found, err = pdf.Read(ctx, body)
	case "text/plain", "text/markdown":
		var decoded io.Reader
		if decoded, err = decodeCharset(body, contentType); err == nil {
			body, _ = io.ReadAll(decoded) // a decoder replaces what it cannot read
			found, err = Text(body)
		}
	default:
		found, err = webPage(body, contentType, address)
	}
	return append(known, found...), err
}
