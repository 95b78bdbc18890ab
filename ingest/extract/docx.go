package extract

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"provd/ingest/record"
)

// DOCX reads a Word document with its notes, as it stands once tracked changes
// are accepted. It gives no date: when a file was made is not when it was published.
func DOCX(data []byte) (record.Object, error) {
	c, err := openContainer(data)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for i, part := range []string{"word/document.xml", "word/footnotes.xml", "word/endnotes.xml"} {
		if i > 0 && c.files[part] == nil {
			continue
		}
		decoder, err := c.decoder(part)
		if err == nil {
			err = writeWordText(&text, decoder)
		}
		if err != nil {
			return nil, err
		}
	}
	var properties dublinCore
	_ = c.decode("docProps/core.xml", &properties) // optional
	return properties.fields(text.String()), nil
}

func writeWordText(text *strings.Builder, decoder *xml.Decoder) error {
	for inText := false; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			inText = token.Name.Local == "t"
			switch token.Name.Local {
			case "tab":
				text.WriteByte('\t')
			case "br", "cr":
				text.WriteByte('\n')
			case "noBreakHyphen":
				text.WriteByte('-')
			case "pPr", "del", "moveFrom", "Fallback": // tab stops, and text that is gone or given twice
				err = decoder.Skip()
			}
		case xml.EndElement:
			if inText = false; token.Name.Local == "p" {
				text.WriteString("\n\n")
			}
		case xml.CharData:
			if inText {
				text.Write(token)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
