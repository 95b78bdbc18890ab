package ingest_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"provd/ingest"
)

// mockS3 serves a bucket to the access key "reader", two keys to a page.
func mockS3(t *testing.T, bucket string, objects map[string]string) string {
	t.Helper()
	etag := func(key string) string { return fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(objects[key]))) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, query := strings.TrimPrefix(r.URL.Path, "/"+bucket+"/"), r.URL.Query()
		if !strings.Contains(r.Header.Get("Authorization"), "Credential=reader/") {
			http.Error(w, "<Error><Code>AccessDenied</Code><Message>Access Denied.</Message></Error>", http.StatusForbidden)
			return
		}
		if key != "" {
			w.Header().Set("ETag", etag(key))
			http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(objects[key]))
			return
		}
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(objects)), func(key string) bool {
			return !strings.HasPrefix(key, query.Get("prefix")) || key <= query.Get("continuation-token")
		})
		page := "<ListBucketResult>"
		if len(keys) > 2 {
			keys, page = keys[:2], page+"<IsTruncated>true</IsTruncated><NextContinuationToken>"+keys[1]+"</NextContinuationToken>"
		}
		for _, key := range keys {
			page += fmt.Sprintf("<Contents><Key>%s</Key><Size>%d</Size><ETag>%s</ETag></Contents>", key, len(objects[key]), etag(key))
		}
		_, _ = w.Write([]byte(page + "</ListBucketResult>"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// fillS3 makes a bucket on a real server whose access key and secret are "reader" and "secret".
func fillS3(t *testing.T, endpoint, bucket string, objects map[string]string) {
	t.Helper()
	address, err := url.Parse(endpoint)
	must(t, err)
	client, err := minio.New(address.Host, &minio.Options{Creds: credentials.NewStaticV4("reader", "secret", ""), Secure: address.Scheme == "https"})
	must(t, err)
	must(t, client.MakeBucket(t.Context(), bucket, minio.MakeBucketOptions{}))
	for key, content := range objects {
		_, err := client.PutObject(t.Context(), bucket, key, strings.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
		must(t, err)
	}
}

func TestS3(t *testing.T) {
	bucket := fmt.Sprint("provd-", time.Now().UnixNano())
	objects := map[string]string{
		"news/a b.txt": "a", "news/b.jsonl.gz": gzipped(t, `{"text":"b"}`), "news/deep/c.parquet": parqueted(t, []struct{ Text string }{{"c"}}),
		"news/.hidden": "hidden", "news-old/d.txt": "d",
	}
	endpoint := os.Getenv("PROVD_TEST_S3")
	if endpoint == "" {
		endpoint = mockS3(t, bucket, objects)
	} else {
		fillS3(t, endpoint, bucket, objects)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	home := folder(t, "config", "[default]\nregion = us-east-1\n", "credentials", "[default]\naws_access_key_id = reader\naws_secret_access_key = secret\n")
	t.Setenv("AWS_ENDPOINT_URL", endpoint)
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(home, "config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(home, "credentials"))

	root, accounts := "s3://"+bucket, map[string]ingest.File{}
	opts := ingest.Options{FileDone: func(f ingest.File) { accounts[f.Path] = f }}
	for prefix, want := range map[string]string{"": "d|a|b|c", "/news": "a|b|c", "/news/": "a|b|c", "/news/a b.txt": "a", "/news/b": "b"} {
		if docs, rejections := collect(t, ingest.Read(t.Context(), []string{root + prefix}, opts)); texts(docs) != want || rejections != nil {
			t.Errorf("%q gives %q, %q", prefix, texts(docs), rejections)
		}
	}
	if got := accounts[root+"/news/a b.txt"]; got.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte("a"))) {
		t.Errorf("wrong account: %+v", got)
	}
	opts.Known = func(path string) (ingest.File, bool) { f, ok := accounts[path]; return f, ok }
	if docs, _ := collect(t, ingest.Read(t.Context(), []string{root}, opts)); docs != nil {
		t.Errorf("read %q again", texts(docs))
	}

	expectError := func(path, want string) {
		t.Helper()
		var last error
		for _, last = range ingest.Read(t.Context(), []string{path}, opts) {
			continue
		}
		if !strings.Contains(fmt.Sprint(last), want) {
			t.Errorf("%s gives %v, want %q", path, last, want)
		}
	}
	expectError(root+"/none", "no object has this prefix")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(home, "missing"))
	expectError(root, "Access Denied")
}
