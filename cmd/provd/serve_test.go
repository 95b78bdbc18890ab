//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"provd/examples"
)

// TestCommandsWorkBesideAServer runs the provd that TestMain puts on the PATH.
func TestCommandsWorkBesideAServer(t *testing.T) {
	folder := t.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "provd", append(args, "--db", filepath.Join(folder, "db"), "--no-model")...)
		cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
		return cmd
	}
	provd := func(args ...string) string {
		t.Helper()
		out, err := command(args...).Output()
		if err != nil {
			t.Fatalf("provd %s: %v", args[0], err)
		}
		return string(out)
	}

	server := command("serve", "--addr", "127.0.0.1:0")
	messages, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	banner, _ := bufio.NewReader(messages).ReadString('\n')
	url := regexp.MustCompile(`http://\S+`).FindString(banner)
	text := examples.Outputs()[0].Text
	attribute := func(token string, status int) string {
		t.Helper()
		body := `{"text": "` + strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(text) + `"}`
		request, _ := http.NewRequest(http.MethodPost, url+"/v1/attribute", strings.NewReader(body))
		request.Header.Set("X-Provd-Key", strings.TrimSpace(token))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatalf("%v after %q", err, banner)
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		if response.StatusCode != status {
			t.Fatalf("status %d, want %d: %s", response.StatusCode, status, answer)
		}
		return string(answer)
	}

	empty := attribute("", http.StatusOK)
	provd("ingest", "../../examples/corpus.jsonl")
	if got, want := attribute("", http.StatusOK), provd("attribute", "--json", text); got != want || got == empty {
		t.Errorf("HTTP gives %s\nand the command %s", got, want)
	}
	token := provd("keys", "add", "app")
	attribute("", http.StatusUnauthorized)
	attribute(token, http.StatusOK)
	provd("keys", "revoke", "app")
	attribute(token, http.StatusUnauthorized)

	if err := server.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := server.Wait(); err != nil {
		t.Errorf("serve did not stop cleanly: %v", err)
	}
}
