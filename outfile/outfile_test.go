package outfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"provd/outfile"
)

func TestAFileAppearsWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out.txt")
	for _, step := range []struct {
		content string
		commit  bool
		want    string
	}{{"first", true, "first"}, {"second", false, "first"}, {"third", true, "third"}} {
		file, err := outfile.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err = file.WriteString(step.content); err == nil && step.commit {
			err = file.Commit()
		}
		file.Discard()
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(folder)
		if err != nil || string(got) != step.want || len(entries) != 1 {
			t.Errorf("after %q: %v, content %q, %d files", step.content, err, got, len(entries))
		}
	}
}

func TestCheckDistinct(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("in", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for outputs, ok := range map[[2]string]bool{{"a", "b"}: true, {"", ""}: true, {"a", "./a"}: false, {"a", "./in"}: false} {
		if err := outfile.CheckDistinct(outputs[:], []string{"in"}); (err == nil) != ok {
			t.Errorf("%q: %v", outputs, err)
		}
	}
}
