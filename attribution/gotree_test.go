package attribution_test

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provd/document"
)

// goFiles reads the Go files under some folders of Go's own source tree, with their paths as ids.
func goFiles(t *testing.T, folders ...string) (docs []document.Document) {
	t.Helper()
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	tree := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	for _, folder := range folders {
		err := fs.WalkDir(tree, folder, func(name string, _ fs.DirEntry, err error) error {
			if name == "cmd" || path.Base(name) == "testdata" {
				return fs.SkipDir
			}
			if err != nil || path.Ext(name) != ".go" {
				return err
			}
			text, err := fs.ReadFile(tree, name)
			docs = append(docs, document.Document{Meta: document.Meta{ID: name}, Text: string(text)})
			return err
		})
		if err != nil {
			t.Skip("Go's source tree is not at hand:", err)
		}
	}
	return docs
}

// A goFunction is a function of a file that was not generated.
type goFunction struct {
	file, text string
	// start is in code points, and tokens counts Go's own, without commas and semicolons.
	start, tokens int
}

func goFunctions(docs []document.Document) (all []goFunction) {
	for _, doc := range docs {
		file, err := parser.ParseFile(token.NewFileSet(), "", doc.Text, parser.SkipObjectResolution)
		if err != nil || strings.Contains(doc.Text, "DO NOT EDIT") {
			continue
		}
		at, points := 0, 0
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
				start := int(f.Pos() - file.FileStart)
				at, points = start, points+len([]rune(doc.Text[at:start]))
				text := doc.Text[start : f.End()-file.FileStart]
				all = append(all, goFunction{doc.ID, text, points, goTokens(text)})
			}
		}
	}
	return all
}

func goTokens(text string) (n int) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	for _, kind, _ := s.Scan(); kind != token.EOF; _, kind, _ = s.Scan() {
		if kind != token.COMMA && kind != token.SEMICOLON {
			n++
		}
	}
	return n
}

// disguise gives a function new comments and layout, and a new name for all but
// Go's predeclared identifiers. With edit, it also drops a statement and adds one.
func disguise(t *testing.T, function string, random *rand.Rand, edit bool) string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+function, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	decl := file.Decls[0].(*ast.FuncDecl)
	parts := strings.Fields("item total cursor entry limit chunk state input outcome holder step record amount target piece marker")
	names := map[string]string{}
	ast.Inspect(decl, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok && id.Name != "_" && types.Universe.Lookup(id.Name) == nil {
			if names[id.Name] == "" {
				names[id.Name] = fmt.Sprint(parts[random.IntN(len(parts))], len(names))
			}
			id.Name = names[id.Name]
		}
		return true
	})
	if body := decl.Body; edit && len(body.List) > 2 {
		drop := random.IntN(len(body.List))
		if _, simple := body.List[drop].(*ast.AssignStmt); simple {
			body.List = slices.Delete(body.List, drop, drop+1)
		}
		added := &ast.ExprStmt{X: &ast.CallExpr{Fun: ast.NewIdent("trace"), Args: []ast.Expr{ast.NewIdent("progress")}}}
		body.List = slices.Insert(body.List, len(body.List)/2, ast.Stmt(added))
	}
	var out strings.Builder
	if err := format.Node(&out, token.NewFileSet(), decl); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.ReplaceAll(out.String(), "\t", "  "), "\n")
	for i, line := range lines {
		if strings.HasSuffix(line, "{") && random.IntN(3) == 0 {
			lines[i] += "\n\n  // Now we take care of the next " + parts[random.IntN(len(parts))] + ", if it's there."
		}
	}
	return strings.Join(lines, "\n")
}

const answerOpening = "Sure! Here's one way to write it in Go:\n\n```go\n"

func inAnswer(function string) string {
	return answerOpening + function + "\n```\n\nThis should cover the usual cases. Let me know if you would like tests for it too."
}
