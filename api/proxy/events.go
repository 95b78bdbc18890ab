package proxy

import (
	"bufio"
	"bytes"
	"strings"
)

// An event is one server-sent event.
type event struct {
	// fields are its lines other than data, comments included.
	fields []string
	// data is its payload if that is JSON, and other is any other payload.
	data  *node
	other string
}

// endOfStream is the payload that closes a stream of chat completion chunks.
const endOfStream = "[DONE]"

// typedEvent is an event of the Responses API, which is named after its type.
func typedEvent(data *node) event {
	return event{fields: []string{"event: " + data.get("type").text()}, data: data}
}

// readEvent returns the next event. With an error comes as much of it as there was.
func readEvent(stream *bufio.Reader) (e event, err error) {
	var payload [][]byte
	for err == nil {
		var line []byte
		line, err = stream.ReadBytes('\n')
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\ufeff"))
		if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			payload = append(payload, bytes.TrimPrefix(data, []byte(" ")))
		} else if len(line) > 0 {
			e.fields = append(e.fields, string(line))
		} else if len(payload)+len(e.fields) > 0 {
			break
		}
	}
	data := bytes.Join(payload, []byte("\n"))
	if e.data = parse(data); e.data == nil {
		e.other = string(bytes.TrimSpace(data))
	}
	return e, err
}

func (e event) writeTo(out *bytes.Buffer) {
	start := out.Len()
	for _, field := range e.fields {
		out.WriteString(field + "\n")
	}
	payload := e.other
	if e.data != nil {
		payload = e.data.String()
	}
	if payload != "" {
		out.WriteString("data: " + strings.ReplaceAll(payload, "\n", "\ndata: ") + "\n")
	}
	if out.Len() > start {
		out.WriteByte('\n')
	}
}

// A joiner decodes the pieces of a streamed string. JSON writes some characters
// as two escapes, and a piece may end between them.
type joiner struct{ firstHalf string }

func (j *joiner) decode(piece *node) string {
	if !piece.isString() {
		return ""
	}
	escaped := j.firstHalf + piece.raw[1:len(piece.raw)-1]
	j.firstHalf = ""
	if at := len(escaped) - len(`\ud800`); at >= 0 && escaped[at] == '\\' {
		unit, backslashes := strings.ToLower(escaped[at:]), at-len(strings.TrimRight(escaped[:at], `\`))
		if backslashes%2 == 0 && unit >= `\ud800` && unit <= `\udbff` {
			escaped, j.firstHalf = escaped[:at], escaped[at:]
		}
	}
	return literal(`"` + escaped + `"`).text()
}
