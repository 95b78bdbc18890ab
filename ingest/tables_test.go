package ingest_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"provd/ingest"
)

func gzipped(t *testing.T, content string) string {
	t.Helper()
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(content))
	must(t, err)
	must(t, w.Close())
	return out.String()
}

func zstded(t *testing.T, content string) string {
	t.Helper()
	w, err := zstd.NewWriter(nil)
	must(t, err)
	defer w.Close()
	return string(w.EncodeAll([]byte(content), nil))
}

func parqueted[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	var out strings.Builder
	must(t, parquet.Write(&out, rows, options...))
	return out.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const first, second = `{"id":"1","text":"Café, \"open\"\nat nine","date":"2024-03-15"}`, `{"id":"2","text":"A 5\" nail","date":"2024-03-02"}`
	const lines = first + "\n" + second + "\n"
	const table = "id,text,date\n1,\"Café, \"\"open\"\"\nat nine\",2024-03-15\n2,A 5\" nail,2024-03-02\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table)
	must(t, err)
	var indented bytes.Buffer
	must(t, json.Indent(&indented, []byte(`{"data":[`+first+","+second+"]}"), "", " "))
	type row struct {
		ID   int64     `parquet:"id"`
		Text string    `parquet:"text"`
		Date time.Time `parquet:"date"`
	}
	columnar := parqueted(t, []row{{1, "Café, \"open\"\nat nine", time.Date(2024, 3, 15, 9, 0, 0, 0, time.UTC)}, {2, `A 5" nail`, time.Date(2024, 3, 2, 0, 0, 0, 0, time.UTC)}})

	want := read(t, "clean.jsonl", lines)
	for name, content := range map[string]string{
		"a.json.gz": gzipped(t, first+"\n") + gzipped(t, second), "a.jsonl.zstd": zstded(t, lines), "unpacked.json.gz": lines,
		"part-00000": lines, "a.log": lines, "windows.NDJSON": "\ufeff\r\n" + first + "\r\n \r\n" + second, "mac.jsonl": first + "\r" + second,
		"array.json": "[" + first + ",\n" + second + "]", "wrapped.json": indented.String(),
		"numbers.jsonl": strings.NewReplacer(`"1"`, "1", `"2"`, "2.0", "2024-03-15", "15 March 2024", `"text"`, `"Text"`).Replace(lines),
		"a.csv":         table, "nameless": table, "utf16.csv": utf16, "mac.csv": strings.ReplaceAll(table, "\n", "\r"),
		"windows.csv": "\ufeff" + strings.ReplaceAll(table, "\n", "\r\n") + ",,\r\n",
		"title.csv":   "Text\n\nExported today, by the desk\n" + table,
		"excel.csv":   "sep=;\nID;Text ;DATE;\n1;\"Café, \"\"open\"\"\nat nine\";15.03.2024;\n2;A 5\" nail;02.03.2024;\n",
		"spaced.csv":  "id, text, date\n1, \"Café, \"\"open\"\"\nat nine\", 2024-03-15\n2, A 5\" nail, 2024-03-02",
		"a.tsv":       "id\ttext\tdate\n1\t\"Café, \"\"open\"\"\nat nine\"\t45366\n2\tA 5\" nail\t45353\n",
		"a.parquet":   columnar, "a.parquet.gz": gzipped(t, columnar),
	} {
		t.Run(name, func(t *testing.T) {
			if got := read(t, name, content); !slices.Equal(got, want) {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestQuotesOfUnquotedTSVSwallowNoRows(t *testing.T) {
	want := `"Yes," she said|"Unclosed|plain|"Again`
	if got := texts(read(t, "a.tsv", "id\ttext\n1\t"+strings.ReplaceAll(want, "|", "\n1\t"))); got != want {
		t.Error(got)
	}
}

func TestCSVReadsWhatEncodingCSVWrites(t *testing.T) {
	cell := rapid.StringOf(rapid.SampledFrom([]rune("aé ,;\t|\"\n")))
	rapid.Check(t, func(r *rapid.T) {
		var table bytes.Buffer
		w := csv.NewWriter(&table)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(r, "delimiter"), rapid.Bool().Draw(r, "crlf")
		rows := [][]string{{"text", "note", "id"}}
		for i := range rapid.IntRange(1, 5).Draw(r, "rows") {
			rows = append(rows, []string{cell.Draw(r, "text"), cell.Draw(r, "note"), fmt.Sprint(i)})
		}
		must(t, w.WriteAll(rows))
		records, rejections := collect(t, ingest.RecordsOfBytes(t.Context(), "a.csv", table.Bytes(), ingest.Options{}))
		got := rows[:1:1]
		for _, record := range records {
			got = append(got, []string{record.Fields[0].Value.(string), record.Fields[1].Value.(string), record.Fields[2].Value.(string)})
		}
		if !reflect.DeepEqual(got, rows) {
			r.Fatalf("%q reads as %q, %q", table.String(), got, rejections)
		}
	})
}

func TestParquetRestoresNestedRows(t *testing.T) {
	type message struct {
		Role  string   `parquet:"role" json:"role"`
		Parts []string `parquet:"parts,list" json:"parts"`
	}
	type row struct {
		Text     *string           `parquet:"text,optional,dict" json:"text"`
		Messages []message         `parquet:"messages,list" json:"messages"`
		Labels   map[string]string `parquet:"labels" json:"labels"`
		Score    float32           `parquet:"score" json:"score"`
	}
	rows := make([]row, 700)
	for i := range rows {
		rows[i] = row{Messages: []message{}, Labels: map[string]string{"n": fmt.Sprint(i)}, Score: float32(i) / 10}
		if i%3 > 0 {
			rows[i].Text = new(fmt.Sprint("text ", i%50))
		}
		for j := range i % 4 {
			rows[i].Messages = append(rows[i].Messages, message{fmt.Sprint(j), []string{"a", "b"}[:j]})
		}
	}
	for _, version := range []int{1, 2} {
		for _, codec := range []parquet.WriterOption{parquet.Compression(&parquet.Snappy), parquet.Compression(&parquet.Lz4Raw)} {
			file := parqueted(t, rows, codec, parquet.DataPageVersion(version), parquet.PageBufferSize(512), parquet.MaxRowsPerRowGroup(300))
			records, rejections := collect(t, ingest.RecordsOfBytes(t.Context(), "a.parquet", []byte(file), ingest.Options{}))
			got := make([]row, len(records))
			for i, r := range records {
				encoded, err := json.Marshal(r.Fields)
				must(t, err)
				must(t, json.Unmarshal(encoded, &got[i]))
			}
			if !reflect.DeepEqual(got, rows) {
				t.Errorf("version %d: %d rows differ; rejected %q", version, len(got), rejections)
			}
		}
	}
}
