package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"provd/embedding"
	"provd/embedding/embeddingtest"
	"provd/index/qdrant/qdranttest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"provd": main})
}

// TestScripts runs the contracts in testdata/script. Beside testscript's own
// commands, a script has these, and $EXAMPLES, the folder of examples:
//
//	status N ARG...      run provd, and require the exit status N
//	json PATH REGEXP     require that a value in the last stdout's JSON, such as
//	                     sources.0.id or 'sources.#' (a length), matches as a whole
//	unescape FILE...     replace Go's escapes, such as \u200b, in files
//	repeat N TEXT FILE   write a text N times to a file
//	qdrant NAME...       set each variable to the address of a new database in Qdrant
//
// The embedding model is out of their reach, as on a machine without a network.
func TestScripts(t *testing.T) {
	runScripts(t, "*.txtar", false)
}

// TestScriptsWithModel runs the scripts named model-* again, with the model. The condition
// [model] tells the two runs apart.
func TestScriptsWithModel(t *testing.T) {
	embeddingtest.Model(t)
	runScripts(t, "model-*.txtar", true)
}

func runScripts(t *testing.T, pattern string, withModel bool) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("testdata", "script", pattern))
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files:               files,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HF_HUB_OFFLINE", "1")
			env.Setenv("PROVD_CACHE", filepath.Join(env.WorkDir, ".cache"))
			// The race detector otherwise sleeps a second as each process ends.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			if !withModel {
				return nil
			}
			cache, err := embedding.CacheFolder()
			env.Setenv("PROVD_CACHE", cache)
			return err
		},
		Condition: func(name string) (bool, error) {
			if name != "model" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return withModel, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":   scriptStatus,
			"json":     scriptJSON,
			"unescape": scriptUnescape,
			"repeat":   scriptRepeat,
			"qdrant": func(ts *testscript.TestScript, _ bool, names []string) {
				for _, name := range names {
					ts.Setenv(name, qdranttest.Address(t))
				}
			},
		},
	})
}

func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: status N ARG...")
	}
	status := 0
	err := ts.Exec("provd", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	// A panic exits with 2, as wrong usage does.
	if strconv.Itoa(status) != args[0] || strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("exit status %d, want %s and no panic", status, args[0])
	}
}

func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH REGEXP")
	}
	got := fmt.Sprint(jsonAt(ts, args[0]))
	matches, err := regexp.MatchString(`^(?s:`+args[1]+`)$`, got)
	ts.Check(err)
	if matches == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// jsonAt returns the value at a path in the JSON that the last command printed.
func jsonAt(ts *testscript.TestScript, path string) any {
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout")))
	decoder.UseNumber()
	var value any
	ts.Check(decoder.Decode(&value))
	for step := range strings.SplitSeq(path, ".") {
		found := false
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[step]
		case []any:
			if at, err := strconv.Atoi(step); err == nil && at < len(parent) {
				value, found = parent[at], true
			} else if step == "#" {
				value, found = len(parent), true
			}
		}
		if !found {
			ts.Fatalf("the JSON has no %s", path)
		}
	}
	return value
}

func scriptUnescape(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text, err := strconv.Unquote(`"` + strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(ts.ReadFile(file)) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

func scriptRepeat(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: repeat N TEXT FILE")
	}
	times, err := strconv.Atoi(args[0])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(strings.Repeat(args[1], times)), 0o600))
}
