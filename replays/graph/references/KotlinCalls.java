// A plugin of the Kotlin compiler that writes what each call means to the file in the property `calls`.
// A line has `called` or `declared`, a qualified name, and then a row for rows.py or the path of the declaration.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Set;
import org.jetbrains.kotlin.KtRealSourceElementKind;
import org.jetbrains.kotlin.KtSourceElement;
import org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.diagnostics.DiagnosticReporter;
import org.jetbrains.kotlin.fir.FirSession;
import org.jetbrains.kotlin.fir.analysis.checkers.MppCheckerKind;
import org.jetbrains.kotlin.fir.analysis.checkers.context.CheckerContext;
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.*;
import org.jetbrains.kotlin.fir.analysis.checkers.expression.*;
import org.jetbrains.kotlin.fir.analysis.extensions.FirAdditionalCheckersExtension;
import org.jetbrains.kotlin.fir.declarations.*;
import org.jetbrains.kotlin.fir.expressions.*;
import org.jetbrains.kotlin.fir.extensions.*;
import org.jetbrains.kotlin.fir.references.*;
import org.jetbrains.kotlin.fir.resolve.providers.FirProviderKt;
import org.jetbrains.kotlin.fir.symbols.impl.*;

public class KotlinCalls extends CompilerPluginRegistrar {
  private static PrintStream out;

  public String getPluginId() {
    return "calls";
  }

  @Override
  public boolean getSupportsK2() {
    return true;
  }

  @Override
  public void registerExtensions(ExtensionStorage storage, CompilerConfiguration configuration) {
    try {
      out = new PrintStream(System.getProperty("calls"), StandardCharsets.UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    storage.registerExtension(FirExtensionRegistrarAdapter.Companion, new FirExtensionRegistrar() {
      @Override
      protected void configurePlugin(ExtensionRegistrarContext context) {
        context.plusAdditionalCheckersExtension((FirAdditionalCheckersExtension.Factory) Checkers::new);
      }
    });
  }

  private static class Checkers extends FirAdditionalCheckersExtension {
    Checkers(FirSession session) {
      super(session);
    }

    @Override
    public ExpressionCheckers getExpressionCheckers() {
      return new ExpressionCheckers() {
        @Override
        public Set<FirExpressionChecker<FirCall>> getCallCheckers() {
          return Set.of(new FirExpressionChecker<FirCall>(MppCheckerKind.Common) {
            @Override
            public void check(CheckerContext context, DiagnosticReporter reporter, FirCall call) {
              printCall(context, call);
            }
          });
        }
      };
    }

    @Override
    public DeclarationCheckers getDeclarationCheckers() {
      return new DeclarationCheckers() {
        @Override
        public Set<FirDeclarationChecker<FirFunction>> getFunctionCheckers() {
          return Set.of(new FirDeclarationChecker<FirFunction>(MppCheckerKind.Common) {
            @Override
            public void check(CheckerContext context, DiagnosticReporter reporter, FirFunction function) {
              if (function.getStatus().isExpect() || function.getStatus().isActual())
                out.println("declared\t" + function.getSymbol().getCallableId() + "\t" + path(fileOf(context)));
            }
          });
        }
      };
    }
  }

  private static void printCall(CheckerContext context, FirCall call) {
    if (call instanceof FirAnnotationCall || !(call instanceof FirResolvable resolvable) || call.getSource() == null) return;
    if (!(resolvable.getCalleeReference() instanceof FirNamedReference callee)) return;
    if (isImplied(call)) return;
    FirFile file = fileOf(context);
    KtSourceElement name = callee.getSource() == null ? call.getSource() : callee.getSource();
    String place = path(file) + "\t" + line(file, call.getSource()) + "\t" + line(file, name) + "\t";
    if (call instanceof FirImplicitInvokeCall invoked
        && invoked.getExplicitReceiver() instanceof FirResolvable variable
        && variable.getCalleeReference() instanceof FirNamedReference held) {
      out.println("called\t\t" + place + held.getName() + "\tunknown"); // A tool may say that the variable is called.
    }
    if (callee instanceof FirResolvedNamedReference resolved
        && !(callee instanceof FirResolvedErrorReference)
        && resolved.getResolvedSymbol() instanceof FirFunctionSymbol<?> function
        && hasOneDeclaration(function)) {
      FirFile home = FirProviderKt.getFirProvider(function.getModuleData().getSession()).getFirCallableContainerFile(function);
      String target = function.getCallableId().getCallableName() + "\tresolved" + (home == null ? "" : "\t" + path(home));
      out.println("called\t" + function.getCallableId() + "\t" + place + target);
    } else {
      out.println("called\t\t" + place + callee.getName() + "\tunknown");
    }
  }

  private static boolean isImplied(FirCall call) {
    if (call instanceof FirDelegatedConstructorCall) return !isWritten(call.getSource());
    return call instanceof FirFunctionCall function
        && function.getOrigin() == FirFunctionCallOrigin.Operator
        && !(call instanceof FirImplicitInvokeCall);
  }

  private static boolean isWritten(KtSourceElement source) {
    return source.getKind() instanceof KtRealSourceElementKind;
  }

  /** Tells a function that somebody wrote from one that the compiler makes, such as a data class's `copy`. */
  private static boolean hasOneDeclaration(FirFunctionSymbol<?> function) {
    FirDeclarationOrigin origin = function.getOrigin();
    return !(origin instanceof FirDeclarationOrigin.Synthetic
        || origin instanceof FirDeclarationOrigin.SamConstructor
        || origin instanceof FirDeclarationOrigin.Delegated
        || origin instanceof FirDeclarationOrigin.IntersectionOverride
        || function.getSource() != null && !isWritten(function.getSource()) && origin instanceof FirDeclarationOrigin.Source
            && !(function instanceof FirConstructorSymbol));
  }

  private static FirFile fileOf(CheckerContext context) {
    return context.getContainingFileSymbol().getFir();
  }

  private static int line(FirFile file, KtSourceElement source) {
    return file.getSourceFileLinesMapping().getLineByOffset(source.getStartOffset()) + 1;
  }

  private static String path(FirFile file) {
    Path whole = Path.of(file.getSourceFile().getPath()).toAbsolutePath();
    return Path.of("").toAbsolutePath().relativize(whole).toString().replace(File.separatorChar, '/');
  }
}
