// Asks the TypeScript compiler what each call leads to.
// Reads {root, paths, typescript} on stdin and prints one row per call, in the order of `CallSite` in references.py.
const fs = require("fs");
const { posix } = require("path");

const { root, paths, typescript } = JSON.parse(fs.readFileSync(0, "utf8"));
const ts = require(typescript);

function nearestConfig(folder) {
  const found = ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(folder, name)).find(fs.existsSync);
  return found || (folder.length > root.length ? nearestConfig(posix.dirname(folder)) : "");
}

function optionsOf(config) {
  const json = config ? ts.readConfigFile(config, ts.sys.readFile).config || {} : {};
  const { options } = ts.parseJsonConfigFileContent(json, ts.sys, config ? posix.dirname(config) : root);
  // The most lenient settings, so that a project that was never built or installed still resolves.
  return {
    ...options,
    allowJs: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    esModuleInterop: true,
    types: [],
    lib: undefined,
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
}

function calledName(call) {
  let callee = call.expression || call.tag;
  while (ts.isNonNullExpression(callee) || ts.isParenthesizedExpression(callee)) callee = callee.expression;
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  return ts.isIdentifier(callee) && callee.text !== "require" ? callee : undefined;
}

// A parameter or a destructured name says where a value is kept, and not what is called.
function isDefinition(declaration) {
  if (ts.isVariableDeclaration(declaration)) return !ts.findAncestor(declaration, ts.isFunctionLike);
  return !(ts.isParameter(declaration) || ts.isBindingElement(declaration));
}

// What a declaration gives its name to: `const a = b`, `{ a: b }`, `exports.a = b` and `export default b`.
function valueOf(declaration) {
  if (ts.isBinaryExpression(declaration)) {
    const isChained = ts.isBinaryExpression(declaration.right) && declaration.right.operatorToken.getText() === "=";
    return isChained ? valueOf(declaration.right) : declaration.right;
  }
  if (ts.isExportAssignment(declaration)) return declaration.expression;
  if (ts.isPropertyAccessExpression(declaration)) return declaration.parent.right;
  const isPlain = ts.isPropertyAssignment(declaration) || (ts.isVariableDeclaration(declaration) && isDefinition(declaration));
  return isPlain && !declaration.type ? declaration.initializer : undefined;
}

// Imports and plain aliases are followed to the definition.
function declarationsOf(checker, symbol, depth = 0) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const isType = (each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each) || ts.isModuleDeclaration(each);
  return ((symbol && depth < 8 && symbol.declarations) || []).flatMap((each) => {
    if (ts.isShorthandPropertyAssignment(each)) {
      return declarationsOf(checker, checker.getShorthandAssignmentValueSymbol(each), depth + 1);
    }
    const value = valueOf(each);
    if (value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value))) {
      return declarationsOf(checker, checker.getSymbolAtLocation(value), depth + 1);
    }
    if (value && ts.isCallExpression(value) && value.expression.getText() === "require") {
      const { symbol: required } = checker.getTypeAtLocation(value);
      return declarationsOf(checker, required, depth + 1);
    }
    // A JavaScript constructor function is declared again by each name that a method is assigned to.
    return isDefinition(each) && !isType(each) && !ts.isIdentifier(each) && !ts.isSourceFile(each) ? [each] : [];
  });
}

// A module's whole value goes by the function's own name, if it has one.
function target(declaration) {
  const named = ts.isBinaryExpression(declaration) || ts.isExportAssignment(declaration) ? valueOf(declaration) : declaration;
  const name = ts.getNameOfDeclaration(named);
  return [posix.relative(root, declaration.getSourceFile().fileName), (name && name.text) || "default"];
}

function sitesOf(file, checker, known) {
  const rows = [];
  const lineOf = (node) => file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  (function visit(node) {
    const name = (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node)) && calledName(node);
    if (name) {
      const found = declarationsOf(checker, checker.getSymbolAtLocation(name));
      const targets = found.map(target).filter(([path]) => known.has(path));
      rows.push([posix.relative(root, file.fileName), lineOf(node), lineOf(name), name.text, found.length > 0, targets]);
    }
    ts.forEachChild(node, visit);
  })(file);
  return rows;
}

const byConfig = new Map();
for (const path of paths) {
  const file = posix.join(root, path);
  const config = nearestConfig(posix.dirname(file));
  byConfig.set(config, [...(byConfig.get(config) || []), file]);
}
const known = new Set(paths);
const rows = [...byConfig].flatMap(([config, files]) => {
  const program = ts.createProgram(files, optionsOf(config));
  const checker = program.getTypeChecker();
  return files.flatMap((file) => sitesOf(program.getSourceFile(file), checker, known));
});
process.stdout.write(JSON.stringify(rows));
