import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Where javac says that method calls lead. Libraries are left unresolved. */
public class Calls {
  public static void main(String[] args) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var paths = new String(System.in.readAllBytes()).lines().filter(path -> !path.endsWith("module-info.java")).toList();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromStrings(paths);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, files);
    var trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    var names = new HashMap<Element, String>();
    for (var unit : units) {
      var text = unit.getSourceFile().getCharContent(true).toString();
      new TreePathScanner<Void, Void>() {
        public Void visitMethod(MethodTree method, Void none) {
          if (method.getReturnType() != null) {
            long end = trees.getSourcePositions().getEndPosition(unit, method.getReturnType());
            long line = unit.getLineMap().getLineNumber(text.indexOf(method.getName().toString(), (int) end)) - 1;
            names.put(trees.getElement(getCurrentPath()), "\"" + unit.getSourceFile().getName() + "\"," + line);
          }
          return super.visitMethod(method, none);
        }
      }.scan(unit, null);
    }
    for (var unit : units) {
      new TreePathScanner<Void, Void>() {
        public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
          var callee = trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect()));
          long end = trees.getSourcePositions().getEndPosition(unit, call.getMethodSelect());
          if (callee != null && callee.getKind() == ElementKind.METHOD && end > 0) {
            long line = unit.getLineMap().getLineNumber(end);
            System.out.printf("{\"path\":\"%s\",\"line\":%d,\"end\":%d,\"definitions\":[[%s,\"%s\"]]}%n",
                unit.getSourceFile().getName(), line - 1, end - unit.getLineMap().getStartPosition(line),
                names.getOrDefault(callee, "\"\",0"), callee.getSimpleName());
          }
          return super.visitMethodInvocation(call, none);
        }
      }.scan(unit, null);
    }
  }
}
