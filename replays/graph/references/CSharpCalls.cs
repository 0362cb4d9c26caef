// Prints what Roslyn takes each call to mean, in the rows that rows.py reads. csharp.py writes the request.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var request = JsonDocument.Parse(Console.OpenStandardInput()).RootElement;
IEnumerable<string> Listed(string name) => request.GetProperty(name).EnumerateArray().Select(each => each.GetString());

var parsing = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: Listed("symbols"));
var trees = Listed("paths").Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), parsing, path)).ToList();
var usings = CSharpSyntaxTree.ParseText(string.Concat(Listed("usings").Select(each => $"global using {each};")), parsing);
var libraries = Directory.GetFiles(request.GetProperty("library").GetString(), "*.dll");
var compilation = CSharpCompilation.Create(
    "project",
    trees.Append(usings),
    libraries.Select(path => MetadataReference.CreateFromFile(path)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

using var rows = new StreamWriter(Console.OpenStandardOutput());
foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is InvocationExpressionSyntax call)
        {
            var name = NameIn(call.Expression);
            var method = model.GetSymbolInfo(call).Symbol as IMethodSymbol;
            // Which function a delegate holds is known only at run time.
            var known = method?.MethodKind == MethodKind.DelegateInvoke ? null : method;
            Print(call, name ?? (SyntaxNode)call, known, name?.Identifier.ValueText ?? "");
        }
        else if (node is BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax or PrimaryConstructorBaseTypeSyntax)
        {
            var written = NameIn((node as ObjectCreationExpressionSyntax)?.Type)?.Identifier.ValueText;
            Print(node, node, model.GetSymbolInfo(node).Symbol, written ?? "");
        }
    }
}

void Print(SyntaxNode whole, SyntaxNode name, ISymbol symbol, string written)
{
    var place = $"{whole.SyntaxTree.FilePath}\t{LineOf(whole)}\t{LineOf(name)}";
    if (symbol == null)
    {
        rows.WriteLine($"{place}\t{written}\tunknown");
        return;
    }
    var made = symbol is IMethodSymbol { MethodKind: MethodKind.Constructor } ? symbol.ContainingType : null;
    var locations = symbol.Locations.Concat(made?.Locations ?? []).Where(each => each.IsInSource);
    var files = string.Concat(locations.Select(each => $"\t{each.SourceTree.FilePath}"));
    rows.WriteLine($"{place}\t{made?.Name ?? symbol.Name}\tresolved{files}");
}

static SimpleNameSyntax NameIn(SyntaxNode callee) => callee switch
{
    MemberAccessExpressionSyntax access => access.Name,
    MemberBindingExpressionSyntax binding => binding.Name,
    QualifiedNameSyntax qualified => qualified.Right,
    _ => callee as SimpleNameSyntax,
};

static int LineOf(SyntaxNode node) => node.GetLocation().GetLineSpan().StartLinePosition.Line + 1;
