// Prints every error that go/types finds in a module and its tests, also in packages that import a broken one.
//
// The argument is a file of tab-separated lines: an import path, then its folder or its compiled export data.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
)

type module struct {
	files    *token.FileSet
	folders  map[string]string
	checked  map[string]*types.Package
	compiled types.Importer
}

// Import checks a package of the module together with its own tests, or loads one from outside.
func (m module) Import(path string) (*types.Package, error) {
	folder, isOwn := m.folders[path]
	if !isOwn {
		return m.compiled.Import(path)
	}
	if _, isDone := m.checked[path]; !isDone {
		listed, _ := build.ImportDir(folder, 0)
		m.checked[path] = types.NewPackage(path, listed.Name)
		m.check(m.checked[path], folder, append(listed.GoFiles, listed.TestGoFiles...))
	}
	return m.checked[path], nil
}

func (m module) check(into *types.Package, folder string, names []string) {
	var parsed []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(m.files, filepath.Join(folder, name), nil, 0)
		if err != nil {
			fmt.Println("syntax", err)
		}
		parsed = append(parsed, file)
	}
	report := func(err error) { fmt.Println("go", strings.ReplaceAll(err.Error(), "\n", " ")) }
	types.NewChecker(&types.Config{Importer: m, Error: report}, m.files, into, nil).Files(parsed)
}

func main() {
	listing, _ := os.ReadFile(os.Args[1])
	root, _ := os.Getwd()
	exports := map[string]string{}
	m := module{files: token.NewFileSet(), folders: map[string]string{}, checked: map[string]*types.Package{}}
	m.compiled = importer.ForCompiler(m.files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, line := range strings.Split(string(listing), "\n") {
		path, place, _ := strings.Cut(line, "\t")
		if folder, _ := filepath.Rel(root, place); !filepath.IsLocal(folder) {
			exports[path] = place
		} else if !strings.Contains(path, " ") && !strings.HasSuffix(path, ".test") {
			m.folders[path] = folder
		}
	}
	for path, folder := range m.folders {
		m.Import(path)
		if listed, _ := build.ImportDir(folder, 0); len(listed.XTestGoFiles) > 0 {
			m.check(types.NewPackage(path+"_test", listed.Name+"_test"), folder, listed.XTestGoFiles)
		}
	}
}
