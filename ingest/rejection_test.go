package ingest_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"provd/ingest"
)

func TestBadInputIsNamedAndTheRestIsRead(t *testing.T) {
	const good = `{"text":"a"}` + "\n"
	archive, columnar := gzipped(t, good), parqueted(t, []struct{ Body string }{{"a"}})
	for _, c := range []struct{ name, content, kept, want string }{
		{"a.jsonl", good + "\n{\"text\":\n" + good, "a|a", "a.jsonl:3: malformed JSON"},
		{"a.jsonl", "{\"text\": \"b\",\n" + good, "a", "a.jsonl:1: malformed JSON"},
		{"a.jsonl", "[1]\n" + good, "a", "a.jsonl:1: the record is not a JSON object"},
		{"a.jsonl", good + `{"text":" "}`, "a", "a.jsonl:2: the text is empty"},
		{"a.jsonl", `{"text":["b"]}`, "", `a.jsonl:1: the text field "text" is not a string`},
		{"a.jsonl", "{\"text\":\"\xe9\"}\n" + good, "a", "a.jsonl:1: the text is not UTF-8"},
		{"a.jsonl", `{"text":` + strings.Repeat("[", 1e5), "", "a.jsonl:1: the record is past the limit of 200 levels"},
		{"a.json", "[" + good + ",{oops},\n" + good + "]", "a|a", "a.json:2: malformed JSON"},
		{"a.json", "[" + good + ",", "a", "a.json: the file is cut off"},
		{"a.json", "[]", "", "a.json: the file holds no text"},
		{"a.json.gz", archive[:len(archive)-4], "a", "a.json.gz:2: the file is cut off"},
		{"a.json.zst", zstded(t, good)[:12], "", "a.json.zst: the file is cut off"},
		{"a.json.gz", archive[:len(archive)-8] + "12345678", "a", "a.json.gz:2: the archive is damaged"},
		{"a.csv", "id,text\n1,a\n2,b,c\n3,a", "a|a", "a.csv:3: the row has 3 cells but the header has 2"},
		{"a.csv", "id,text\n1,\"b\n2,a\n3,\"a\"", "a|a", "a.csv:2: a quoted cell is never closed"},
		{"a.csv", "id,text\n1,a\n2,\"b\nc,d", "a", "a.csv:3: a quoted cell is never closed"},
		{"a.csv", "Our posts\nid;body\n1;a\n2;b", "", `a.csv:2: no text field; found "id", "body": pass --field text=body`},
		{"a.parquet", columnar, "", `a.parquet: no text field; found "Body"`},
		{"a.parquet", columnar[:len(columnar)/2], "", "a.parquet: the file is cut off"},
		{"a.parquet", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "", "a.parquet: the file is a Git LFS pointer"},
		{"a.jsonl", "<!DOCTYPE html><title>Sign in</title>", "", "a.jsonl: the file is a web page"},
		{"a.wet", warcRecord("conversion", "", "a") + warcRecord("conversion", "", "long text")[:140], "a", "a.wet:2: the file is cut off"},
		{"a.xml", wordPress[:600], "", "a.xml: the feed is malformed or cut off"},
		{"a.xml", "<rss><channel><item>" + strings.Repeat("<a:b>", 1e5), "", "a.xml: the feed is malformed or cut off: its elements nest"},
		{"a.md", "---\ntitle: a: b\n---\nc", "", "a.md: the front matter is malformed"},
		{"a.html", "<script>x()</script>", "", "a.html: the file holds no text"},
		{"a.docx", zipped(t, "a", "b")[:40], "", "a.docx: the file is cut off"},
		{"a.zip", zipped(t, "a", "b"), "", "a.zip: the file is an archive"},
		{"a.txt", " \n", "", "a.txt: the file holds no text: it is empty"},
		{"a.bin", "\x7fELF\x00\x00\x00", "", "a.bin: the file holds no text: it is binary"},
	} {
		docs, rejections := collect(t, ingest.ReadBytes(t.Context(), c.name, []byte(c.content), ingest.Options{}))
		if texts(docs) != c.kept || len(rejections) != 1 || !strings.HasPrefix(rejections[0], c.want) {
			t.Errorf("%s: kept %q and rejected %q; want %q and %q", c.name, texts(docs), rejections, c.kept, c.want)
		}
	}
}

type letters struct{}

func (letters) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a", 4096)), nil }

func TestAHugeLineIsRefusedAlone(t *testing.T) {
	for before, after := range map[string]string{`{"text":"a"}` + "\n" + `{"text":"`: `"}` + "\n" + `{"text":"b"}`, "id,text\n1,a\n2,": "\n3,b"} {
		stdin := io.MultiReader(strings.NewReader(before), io.LimitReader(letters{}, ingest.MaxRecordSize), strings.NewReader(after))
		docs, rejections := collect(t, ingest.Read(t.Context(), []string{"-"}, ingest.Options{Stdin: stdin}))
		if len(docs) != 2 || docs[1].Line != docs[0].Line+2 || len(rejections) != 1 || !strings.Contains(rejections[0], "limit of 64 MiB") {
			t.Errorf("kept %d and rejected %q", len(docs), rejections)
		}
	}
}

func TestDamagedFilesGiveValidDocumentsOrRejections(t *testing.T) {
	rows := []struct{ Text string }{{strings.Repeat("tide ", 40)}, {"ferry"}}
	files := map[string]string{
		"a.parquet": parqueted(t, rows), "lz4.parquet": parqueted(t, rows, parquet.Compression(&parquet.Lz4Raw)),
		"a.jsonl.zst": zstded(t, numbered(3)), "a.json": `[{"text":"\u00e9\"","meta":"{'id': 1}"}]`, "a.csv": "id,text\n1,\"a\n\"\"b\"\n2,c",
	}
	for _, w := range works(t) {
		files[w.name] = w.content
	}
	for name, content := range files {
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			damaged := []byte(content)
			if at := random.IntN(len(damaged)); random.IntN(4) == 0 {
				damaged = damaged[:at]
			} else {
				damaged[at] = byte(random.Uint32())
			}
			docs, rejections := collect(t, ingest.ReadBytes(t.Context(), name, damaged, ingest.Options{}))
			if len(docs)+len(rejections) == 0 {
				t.Errorf("%s: %q gives nothing", name, damaged)
			}
			for _, d := range docs {
				if d.Text == "" || d.ID == "" || !utf8.ValidString(describe(d)) {
					t.Errorf("%s: %q gives %+v", name, damaged, d)
				}
			}
		}
	}
}
