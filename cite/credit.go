package cite

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"provd/document"
)

// maxFieldRunes keeps a credit to a line or two when a record has a whole
// paragraph, or a whole licence, in one field.
const maxFieldRunes = 160

// Title returns the name to show for a document: its title, or else its address or id.
func Title(meta *document.Meta) string {
	return cmp.Or(oneLine(meta.Title), oneLine(meta.URL), oneLine(meta.ID), "Untitled")
}

// Link returns a document's address if it is a web address, and so safe to link to, or else "".
func Link(meta *document.Meta) string {
	address := strings.TrimSpace(meta.URL)
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return address
}

// credit returns a line of Markdown with title, author, publisher, date and licence.
func credit(meta *document.Meta) string {
	line := "“" + escape(Title(meta)) + "”"
	if link := Link(meta); link != "" {
		line = "[" + escape(Title(meta)) + "](" + destination(link) + ")"
	}
	if author := oneLine(meta.Author); author != "" {
		line += " by " + escape(author)
	}
	for _, field := range []string{meta.Publisher, meta.Date} {
		if field = oneLine(field); field != "" {
			line += ", " + escape(field)
		}
	}
	line += ". Licence: " + escape(cmp.Or(oneLine(meta.License), "unknown"))
	if meta.Tier == document.OptedOut {
		line += " (opted out)"
	}
	return line + "."
}

// oneLine drops line breaks and control characters, and cuts a long field short.
func oneLine(field string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(field, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	}), " "))
	if len(runes) > maxFieldRunes {
		return string(runes[:maxFieldRunes]) + "…"
	}
	return string(runes)
}

// escape makes Markdown show a field as it is, with no markup and no automatic link.
func escape(field string) string {
	var escaped strings.Builder
	for i, r := range field {
		if strings.ContainsRune("\\`*_[]<>&|~$@", r) || strings.HasPrefix(field[i:], "://") || r == '.' && strings.HasSuffix(field[:i], "www") {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// destination makes an address safe between the parentheses of a link.
func destination(link string) string {
	if strings.Contains(link, ";") { // it may hold what reads as an entity
		link = strings.ReplaceAll(link, "&", "&amp;")
	}
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", `"`, "%22").Replace(link)
}
