package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Check;
import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.Macro;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.IfExists;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.validate.Namespace;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** CREATE MACRO and DROP MACRO. */
final class Macros {
  private Macros() {}

  /** A body has no types until it is called, so only its syntax is checked here. */
  static Write create(Statement.CreateMacro create, FunctionCatalog catalog) {
    Set<String> functions = new HashSet<>(Functions.names(catalog));
    functions.addAll(Namespace.TABLE_FUNCTIONS);
    TableName written = Macro.key(create.name());
    return new Write(
        snapshot -> Write.unlessTemporary(List.of(snapshot.place(written))).apply(snapshot),
        (query, before) -> {
          TableName key = before.place(written);
          before.checkSchema(key.schema());
          Entry old = before.find(key);
          if (old != null && create.ifExists() == IfExists.IGNORE) {
            return new Changed(before, 0);
          } else if (old != null
              && (create.ifExists() == IfExists.FAIL || !(old instanceof Macro))) {
            throw CreateAndDrop.alreadyExists("A macro", create.name().name());
          } else if (old != null) {
            checkUnused(before, List.of(key));
          }
          NameBinder names = new NameBinder(before, key, functions);
          create.definition().accept(names);
          Macro macro = new Macro(key.name(), create.text(), Map.copyOf(names.schemas));
          return new Changed(before.replace(key, macro), 0);
        },
        null);
  }

  static Write drop(Statement.DropMacro drop) {
    return new Write(
        Write.unlessTemporary(drop.names().stream().map(Macro::key).toList()),
        (query, before) -> {
          Snapshot after = before;
          for (TableName name : drop.names()) {
            if (before.find(Macro.key(name)) instanceof Macro) {
              after = after.replace(before.qualify(Macro.key(name)), null);
            } else if (!drop.ifExists()) {
              throw new RangefoldException(
                  ErrorCode.UNKNOWN_FUNCTION, "Macro \"%s\" does not exist".formatted(name));
            }
          }
          checkUnused(before, drop.names().stream().map(Macro::key).map(before::qualify).toList());
          return new Changed(after, 0);
        },
        null);
  }

  /** Refuses to drop or replace a macro that a CHECK calls, since the rows were tested by it. */
  static void checkUnused(Snapshot snapshot, List<TableName> keys) {
    for (StoredTable table : Catalog.tablesOf(snapshot.shared(), snapshot.temporary())) {
      for (Check check : table.schema().checks()) {
        for (TableName key : keys) {
          if (check.calls().macros().contains(key.folded())) {
            throw new RangefoldException(
                ErrorCode.DEPENDENT_OBJECTS,
                "The constraint \"%s\" of table \"%s\" calls the macro %s; drop the constraint first"
                    .formatted(check.name(), table.name(), key.name()));
          }
        }
      }
    }
  }

  /** Notes the schema of every name in a definition that means a table or a function now. */
  private static final class NameBinder extends SqlBasicVisitor<@Nullable Void> {
    private final Map<String, String> schemas = new HashMap<>();
    private final Snapshot snapshot;
    private final TableName own;
    private final Set<String> functions;
    private int depth;

    NameBinder(Snapshot snapshot, TableName own, Set<String> functions) {
      this.snapshot = snapshot;
      this.own = own;
      this.functions = functions;
    }

    @Override
    public @Nullable Void visit(SqlIdentifier name) {
      if (name.isSimple()) {
        bind(TableName.of(name.names));
      }
      return null;
    }

    @Override
    public @Nullable Void visit(SqlDynamicParam parameter) {
      throw SqlErrors.at(parameter, ErrorCode.SYNTAX, "A macro cannot have parameters such as ?");
    }

    @Override
    public @Nullable Void visit(SqlCall call) {
      StatementLimits.checkDepth(++depth, call.getParserPosition());
      if (Construct.CALL.matches(call) && !FunctionCall.writtenName(call).isQualified()) {
        bindFunction(FunctionCall.writtenName(call), call);
      }
      call.getOperandList().stream().filter(Objects::nonNull).forEach(each -> each.accept(this));
      depth--;
      return null;
    }

    /** A macro's own name means the built-in function that it hides. */
    private void bindFunction(TableName name, SqlCall call) {
      TableName key = Macro.key(name);
      boolean isOwn = key.name().equalsIgnoreCase(own.name());
      if (!isOwn && bind(key)) {
        return;
      } else if (functions.contains(Catalog.fold(name.name()))) {
        schemas.put(Catalog.fold(key.name()), Macro.BUILT_IN);
      } else if (isOwn) {
        throw SqlErrors.at(call, ErrorCode.SYNTAX, "The macro \"" + name + "\" cannot call itself");
      }
    }

    private boolean bind(TableName name) {
      boolean found = snapshot.find(name) != null;
      if (found) {
        schemas.put(Catalog.fold(name.name()), snapshot.qualify(name).schema());
      }
      return found;
    }
  }
}
