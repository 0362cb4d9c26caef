// Asks go/types what each call in a project leads to, and prints the rows of CallSite as JSON.
//
// It runs in the project's root and reads the folders of its packages from standard input. Only the project and the
// standard library are loaded, with this machine's build tags.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"slices"
)

type project struct {
	folders  map[string]string // By import path.
	files    *token.FileSet
	standard types.Importer
	imported map[string]*types.Package
	rows     [][]any
}

func main() {
	files := token.NewFileSet()
	p := &project{files: files, standard: importer.ForCompiler(files, "source", nil), rows: [][]any{}}
	p.imported = map[string]*types.Package{}
	if err := json.NewDecoder(os.Stdin).Decode(&p.folders); err != nil {
		log.Fatal(err)
	}
	for path, folder := range p.folders {
		found, _ := build.ImportDir(folder, 0)
		p.report(path, p.parse(folder, slices.Concat(found.GoFiles, found.TestGoFiles)))
		p.report(path+"_test", p.parse(folder, found.XTestGoFiles))
	}
	if err := json.NewEncoder(os.Stdout).Encode(p.rows); err != nil {
		log.Fatal(err)
	}
}

func (p *project) Import(path string) (*types.Package, error) {
	folder, isOurs := p.folders[path]
	if !isOurs {
		if _, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", path)); err != nil {
			return nil, err
		}
		return p.standard.Import(path)
	}
	if _, isKnown := p.imported[path]; !isKnown {
		p.imported[path] = types.NewPackage(path, "") // What a cycle of imports sees.
		found, _ := build.ImportDir(folder, 0)
		config := types.Config{Importer: p, Error: func(error) {}, IgnoreFuncBodies: true}
		p.imported[path], _ = config.Check(path, p.files, p.parse(folder, found.GoFiles), nil)
	}
	return p.imported[path], nil
}

func (p *project) parse(folder string, names []string) (parsed []*ast.File) {
	for _, name := range names {
		if file, _ := parser.ParseFile(p.files, filepath.Join(folder, name), nil, 0); file != nil {
			parsed = append(parsed, file)
		}
	}
	return parsed
}

func (p *project) report(path string, parsed []*ast.File) {
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: p, Error: func(error) {}}
	_, _ = config.Check(path, p.files, parsed, &info) // A missing dependency leaves only its own uses unknown.
	for _, file := range parsed {
		for node := range ast.Preorder(file) {
			if name := calledName(node); name != nil {
				p.add(node, name, info.Uses[name])
			}
		}
	}
}

// add records a call. Conversions, literals and calls of variables stay unresolved, so they are not judged.
func (p *project) add(call ast.Node, name *ast.Ident, callee types.Object) {
	_, isFunction := callee.(*types.Func)
	_, isBuiltin := callee.(*types.Builtin)
	targets := [][]string{}
	if isFunction {
		if file := p.files.PositionFor(callee.Pos(), false).Filename; filepath.IsLocal(file) {
			targets = append(targets, []string{filepath.ToSlash(file), callee.Name()})
		}
	}
	first, at := p.files.PositionFor(call.Pos(), false), p.files.PositionFor(name.Pos(), false)
	row := []any{filepath.ToSlash(at.Filename), first.Line, at.Line, name.Name, isFunction || isBuiltin, targets}
	p.rows = append(p.rows, row)
}

func calledName(node ast.Node) *ast.Ident {
	switch node := node.(type) {
	case *ast.CallExpr:
		return lastName(node.Fun)
	case *ast.CompositeLit:
		return lastName(node.Type)
	}
	return nil
}

func lastName(expression ast.Expr) *ast.Ident {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return expression
	case *ast.SelectorExpr:
		return expression.Sel
	case *ast.IndexExpr:
		return lastName(expression.X)
	case *ast.IndexListExpr:
		return lastName(expression.X)
	}
	return nil
}
