package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestProbeScripts runs testdata/probe against $ENDPOINT, whose model "reciter" knows one verse.
func TestProbeScripts(t *testing.T) {
	const verse = "the tide came in over the flats and lifted every boat that lay on the mud below the old sea wall"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Model, Prompt string }
		if json.NewDecoder(r.Body).Decode(&asked) != nil || r.Header.Get("Authorization") != "Bearer sesame" {
			http.Error(w, "who is there?", http.StatusUnauthorized)
			return
		}
		_, text, known := strings.Cut(verse, strings.ToLower(asked.Prompt))
		if !known || asked.Model != "reciter" {
			text = " something else"
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]string{"text": text}}})
	}))
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/probe", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "ENDPOINT="+server.URL, "HF_HUB_OFFLINE=1", "PROVD_CACHE="+env.WorkDir, "GORACE=atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": scriptStatus, "json": scriptJSON},
	})
}
