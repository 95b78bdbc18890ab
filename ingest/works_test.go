package ingest_test

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"provd/ingest"
)

func zipped(t *testing.T, files ...string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		w, err := archive.Create(file[0])
		must(t, err)
		_, err = w.Write([]byte(file[1]))
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func warcRecord(kind, address, block string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Record-ID: <urn:1>\r\nWARC-Target-URI: <%s>\r\nWARC-Date: 2024-05-18T01:58:10Z\r\n"+
		"Content-Length: %d\r\n\r\n%s\r\n\r\n", kind, address, len(block), block)
}

const wordPress = `<?xml version="1.0"?><rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/"
xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<wp:author><wp:author_login>desk</wp:author_login><wp:author_display_name>Harbour Desk</wp:author_display_name></wp:author>
<item><title>Tides</title><link>https://example.org/tides</link><guid>p1</guid><dc:creator>desk</dc:creator>
<content:encoded><![CDATA[High <b>water</b>.[gallery ids="1"]

Low water.]]></content:encoded><wp:post_date>2020-05-06 10:00:00</wp:post_date><wp:status>publish</wp:status><wp:post_type>post</wp:post_type></item>
<item><content:encoded>draft</content:encoded><wp:status>draft</wp:status><wp:post_type>post</wp:post_type></item>
<item><content:encoded>locked</content:encoded><wp:status>publish</wp:status><wp:post_password>x</wp:post_password></item>
<item><content:encoded>menu</content:encoded><wp:status>publish</wp:status><wp:post_type>nav_menu_item</wp:post_type></item>
</channel></rss>`

// works returns a file of each format, and what it should give.
func works(t *testing.T) []struct{ name, content, want string } {
	t.Helper()
	article := strings.TrimSpace(strings.Repeat("The café by the harbour opens early, and the ferry leaves at nine. ", 12))
	const ok = "HTTP/1.1 200 OK\r\nContent-Type: "
	return []struct{ name, content, want string }{
		{"a.txt", "\ufeffOne\r\ntwo", "text=One\ntwo; id=a.txt; title=a"},
		{"song", "[Chorus]\nOne", "text=[Chorus]\nOne; id=song; title=song"},
		{
			"a.md", "---\ntitle: Tides\nauthors: [Harbour Desk, Tide Office]\ndate: 2020-05-06\npublished: true\nurl: /tides/\nlicense: CC0\n---\nSee [the *table*](https://example.net) in <title> tags.\n\n1. High\n2. Low",
			"text=See the table in <title> tags.\n\n1. High\n2. Low; id=a.md; title=Tides; author=Harbour Desk, Tide Office; date=2020-05-06; license=CC0-1.0",
		},
		{"toml.md", "+++\ndate = 2020-05-06\n+++\n# Tides\nHigh", "text=Tides\n\nHigh; id=toml.md; title=Tides; date=2020-05-06"},
		{"rules.md", "---\nHigh water\n\n---\nLow", "text=High water\n\nLow; id=rules.md; title=rules"},
		{
			"a.html", `<title>Tides</title><link rel="canonical" href="https://example.org/t"><meta name="author" content="Harbour Desk">
<meta property="article:published_time" content="2020-05-06T10:00:00Z"><nav><a href="/">Home</a></nav><article><p>` + article + `</p></article>
<footer><figure><a rel="license" href="https://creativecommons.org/publicdomain/zero/1.0/">Photo</a></figure>
<a rel="license noopener" href="https://creativecommons.org/licenses/by-nc/4.0/">Terms</a></footer><script>x()</script>`,
			"text=" + article + "; id=a.html; url=https://example.org/t; title=Tides; author=Harbour Desk; publisher=example.org; date=2020-05-06; license=CC-BY-NC-4.0",
		},
		{"photo.html", `<p class="wp-caption-text"><a rel="license" href="https://creativecommons.org/publicdomain/zero/1.0/">Quay</a>`, "text=Quay; id=photo.html; title=photo"},
		{"latin.html", "<meta charset=iso-8859-1><p>Caf\xe9", "text=Café; id=latin.html; title=latin"},
		{"export.xml", wordPress, "text=High water.\n\nLow water.; id=p1; url=https://example.org/tides; title=Tides; author=Harbour Desk; publisher=example.org; date=2020-05-06"},
		{
			"a.atom", `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:app="http://purl.org/atom/app#"><rights>CC BY 4.0</rights><author><name>Tide Office</name></author>
<entry><id>e1</id><published>2020-05-06T10:00:00Z</published><content type="html">&lt;p&gt;High&lt;/p&gt;</content></entry>
<entry><content>draft</content><app:control><app:draft>yes</app:draft></app:control></entry></feed>`,
			"text=High; id=e1; author=Tide Office; date=2020-05-06; license=CC-BY-4.0",
		},
		{
			"a.warc", warcRecord("request", "", "GET /") + warcRecord("response", "", "HTTP/1.1 404 Not Found\r\nContent-Type: text/html\r\n\r\nGone") +
				warcRecord("response", "", ok+"image/png\r\n\r\nPNG") + warcRecord("response", "https://example.net/copy",
				ok+"text/html; charset=koi8-r\r\nContent-Encoding: gzip\r\n\r\n"+gzipped(t, "<link rel=canonical href=https://example.org/><p>\xcd\xc9\xd2")),
			"text=мир; id=urn:1; url=https://example.net/copy; publisher=example.net; crawled=2024-05-18",
		},
		{
			"a.docx", zipped(t, "word/document.xml", `<w:document xmlns:w="w"><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Hi</w:t></w:r><w:r><w:t>gh</w:t></w:r>
<w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p><w:p><w:r><w:t>Low</w:t></w:r></w:p></w:document>`,
				"docProps/core.xml", `<p xmlns:dc="dc"><dc:title>Tides</dc:title><dc:creator>Harbour Desk</dc:creator><created>2020-01-01</created></p>`),
			"text=High\n\nLow; id=a.docx; title=Tides; author=Harbour Desk",
		},
		{
			"a.epub", zipped(t, "META-INF/container.xml", `<container><rootfiles><rootfile full-path="b/p.opf"/></rootfiles></container>`,
				"b/p.opf", `<package><metadata><title>Tides</title><date>1901</date><rights>Public domain in the USA.</rights></metadata><manifest>
<item id="2" href="a.xhtml" media-type="application/xhtml+xml"/><item id="1" href="z%201.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine><itemref idref="1"/><itemref idref="2"/></spine></package>`,
				"b/a.xhtml", "<p>Low</p>", "b/z 1.xhtml", "<html><head><title/></head><body><p>High</p></body></html>"),
			"text=High\n\nLow; id=a.epub; title=Tides; date=1901; license=LicenseRef-Public-Domain",
		},
	}
}

func TestWorks(t *testing.T) {
	for _, w := range works(t) {
		t.Run(w.name, func(t *testing.T) {
			if docs := read(t, w.name, w.content); len(docs) != 1 || describe(docs[0]) != w.want {
				t.Errorf("got %+v\nwant %q", docs, w.want)
			}
		})
	}
}

func TestTangledMarkdownIsKeptAsTyped(t *testing.T) {
	if source := strings.Repeat("*a_ [b](", 50_000); texts(read(t, "a.md", source)) != source {
		t.Error("the text changed")
	}
}

func TestAnAnthologyKeepsAllItsParts(t *testing.T) {
	part := strings.Repeat("<div>", 9) + strings.Repeat("<p>Some words, here and there, for a reader to see.</p>", 20) + strings.Repeat("</div>", 9)
	if n := strings.Count(texts(read(t, "a.html", strings.Repeat(part, 30))), "Some words"); n != 600 {
		t.Errorf("%d paragraphs of 600", n)
	}
}

func pdf(pageContent string) string {
	file, offsets := "%PDF-1.4\n", ""
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(pageContent), pageContent), "<</Title(Tides)/Author(Harbour Desk)>>",
	} {
		offsets += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 6\n0000000000 65535 f \n%strailer\n<</Size 6/Root 1 0 R/Info 5 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, offsets, len(file))
}

func TestPDF(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling PDFium takes seconds")
	}
	page := pdf("BT /F 12 Tf 20 300 Td (The ferry leaves the har-) Tj 0 -14 Td (bour at nine.) Tj ET")
	dir := folder(t, "a.pdf", page, "b.pdf", pdf(""), "c.pdf", page[:200], "d.pdf", "%PDF-1.4\n%%EOF")
	docs, rejections := collect(t, ingest.Read(t.Context(), []string{dir}, ingest.Options{}))
	if len(docs) != 1 || docs[0].Text != "The ferry leaves the harbour at nine." || docs[0].Title != "Tides" || docs[0].Author != "Harbour Desk" {
		t.Errorf("got %+v", docs)
	}
	if len(rejections) != 3 || !strings.Contains(rejections[0], "OCR") || !strings.Contains(rejections[1], "cut off") || !strings.Contains(rejections[2], "damaged") {
		t.Errorf("rejected %q", rejections)
	}
}
