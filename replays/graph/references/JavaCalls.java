// Prints what javac takes each call to mean, in the rows that rows.py reads. The files are named on standard input.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

public class JavaCalls extends TreePathScanner<Void, Void> {
  private static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);

  private final Trees trees;

  private JavaCalls(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws IOException {
    List<String> paths = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjectsFromStrings(paths);
    // Without the second option, one missing import ends the run before any type is worked out.
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task = (JavacTask) compiler.getTask(null, null, complaint -> {}, options, null, files);
    var units = task.parse();
    task.analyze();
    units.forEach(unit -> new JavaCalls(Trees.instance(task)).scan(unit, null));
    OUT.flush();
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
    print(call.getMethodSelect(), element(call.getMethodSelect()));
    return super.visitMethodInvocation(call, none);
  }

  @Override
  public Void visitNewClass(NewClassTree call, Void none) {
    print(call.getIdentifier(), element(call.getIdentifier()));
    return super.visitNewClass(call, none);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree reference, Void none) {
    print(reference, null); // It is no call, so a tool that takes it for one is not judged.
    return super.visitMemberReference(reference, none);
  }

  private Element element(Tree child) {
    return trees.getElement(new TreePath(getCurrentPath(), child));
  }

  private void print(Tree callee, Element found) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long start = trees.getSourcePositions().getStartPosition(unit, callee);
    long end = trees.getSourcePositions().getEndPosition(unit, callee);
    if (end < 0) return; // The compiler wrote this call.
    LineMap lines = unit.getLineMap();
    OUT.printf("%s\t%d\t%d\t", path(unit), lines.getLineNumber(start), lines.getLineNumber(end));
    if (found == null || found.asType().getKind() == TypeKind.ERROR || isGeneratedForEnum(found)) {
      OUT.println(writtenName(callee) + "\tunknown");
      return;
    }
    Element target = found.getKind() == ElementKind.CONSTRUCTOR ? found.getEnclosingElement() : found;
    // A record's accessor has no source of its own.
    TreePath home = trees.getPath(target instanceof TypeElement ? target : target.getEnclosingElement());
    OUT.println(target.getSimpleName() + "\tresolved" + (home == null ? "" : "\t" + path(home.getCompilationUnit())));
  }

  private boolean isGeneratedForEnum(Element member) {
    return member.getEnclosingElement().getKind() == ElementKind.ENUM && trees.getTree(member) == null;
  }

  private static String writtenName(Tree callee) {
    if (callee instanceof ParameterizedTypeTree generic) return writtenName(generic.getType());
    if (callee instanceof MemberSelectTree member) return member.getIdentifier().toString();
    if (callee instanceof MemberReferenceTree reference) {
      boolean constructs = reference.getMode() == MemberReferenceTree.ReferenceMode.NEW;
      return constructs ? writtenName(reference.getQualifierExpression()) : reference.getName().toString();
    }
    return callee instanceof IdentifierTree name ? name.getName().toString() : "";
  }

  private static String path(CompilationUnitTree unit) {
    Path file = Path.of(unit.getSourceFile().toUri());
    return Path.of("").toAbsolutePath().relativize(file).toString().replace(File.separatorChar, '/');
  }
}
