// Where go/types says that calls lead. Packages from outside the module are left unresolved.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
)

var fileSet = token.NewFileSet()
var packages = map[string]*types.Package{}
var root = os.Args[1]
var module string

type importer struct{}

func (importer) Import(path string) (*types.Package, error) {
	if !strings.HasPrefix(path+"/", module+"/") {
		return nil, errors.New("outside")
	}
	return check(root + path[len(module):]), nil
}

func check(folder string) *types.Package {
	if known, ok := packages[folder]; ok {
		return known
	}
	packages[folder] = nil
	listed, _ := build.ImportDir(folder, 0)
	var files []*ast.File
	for _, name := range append(listed.GoFiles, listed.TestGoFiles...) {
		file, _ := parser.ParseFile(fileSet, filepath.Join(folder, name), nil, 0)
		files = append(files, file)
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer{}, Error: func(error) {}}
	packages[folder], _ = config.Check(folder, fileSet, files, &info)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				name, _ := call.Fun.(*ast.Ident)
				if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
					name = selector.Sel
				}
				if object := info.Uses[name]; object != nil {
					at, defined := fileSet.Position(name.End()), fileSet.Position(object.Pos())
					json.NewEncoder(os.Stdout).Encode(map[string]any{
						"path": at.Filename, "line": at.Line - 1, "end": at.Column - 1,
						"definitions": [][]any{{defined.Filename, defined.Line - 1, object.Name()}},
					})
				}
			}
			return true
		})
	}
	return packages[folder]
}

func main() {
	manifest, _ := os.ReadFile(root + "/go.mod")
	module = strings.Fields(strings.SplitN(string(manifest), "module ", 2)[1])[0]
	paths, _ := io.ReadAll(os.Stdin)
	for _, path := range strings.Split(string(paths), "\n") {
		check(filepath.Dir(path))
	}
}
