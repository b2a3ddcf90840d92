package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedParser;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Values;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the reading of values that a kernel does not compute itself. */
record LeafWriter(JavaMethod method, Program program, Variant variant) {
  Value leaf(Term term) {
    Operation operation = term.operation();
    if (operation instanceof Operation.Table table) {
      return object(term, table.value().getClass(), runner -> table.value());
    } else if (operation instanceof Operation.Parser parser && parser.target().isNested()) {
      return object(
          term,
          NestedParser.class,
          runner -> new NestedParser(parser.target(), runner.query().options().timeZone()));
    } else if (operation instanceof Operation.Parser parser) {
      return object(
          term,
          TextParser.class,
          runner -> new TextParser(parser.target(), runner.query().options().timeZone()));
    } else if (operation instanceof Operation.Variable variable) {
      return load(term.type(), cell(variable));
    }
    int source = program.sources().indexOf(term);
    return operation instanceof Operation.Parameter parameter
        ? polled(constant(term.type(), isNullable(source), runner -> runner.parameter(parameter)))
        : input(term.type(), source);
  }

  Value literal(DataType type, @Nullable Object value) {
    Value constant = constant(type, value == null, runner -> value);
    return value != null && type.hasDictionary() && Text.constant(Values.bytes(value)).isLong()
        ? polled(constant)
        : constant;
  }

  /** Lets the statement stop at each row if a constant is a long text. */
  private Value polled(Value constant) {
    if (constant.representation() == Representation.TEXT) {
      String isLong =
          method.outerVariable(
              "boolean", "isLong", "%1$s != null && %1$s.isLong()".formatted(constant.main()));
      method.add("if (%s) %s.checkCancelled();", isLong, constant.main());
    }
    return constant;
  }

  Value decode(Dictionary texts, Value code) {
    String dictionary = method.slot(Dictionary.class, "dictionary", runner -> texts);
    return text(DataType.VARCHAR, new Value.Coded(dictionary, code.main()), code.isNull());
  }

  Value apart(Term term) {
    return apart(term, "evaluate(i)");
  }

  /** The same for a term that keeps its value until a loop begins again. */
  Value apart(Term term, Operation.Variable runs) {
    return apart(term, "evaluateOnce(i, %s.word)".formatted(cell(runs)));
  }

  private Value apart(Term term, String call) {
    Program own = Program.of(Form.ROW, term, program.memoizes());
    String function =
        method.slot(RowFunction.class, "function", runner -> new RowFunction(own, runner));
    return load(term.type(), method.variable("Cell", "cell", function + "." + call));
  }

  /** A variable lives in a cell, since a kernel that is set apart may read it too. */
  String cell(Operation.Variable variable) {
    return method.slot(Cell.class, "variable", runner -> runner.cell(variable));
  }

  private Value load(DataType type, String name) {
    Value cell = Value.inCell(type, name);
    Value value = Value.declare(method, type, method.variable("boolean", "isNull", cell.isNull()));
    value.assign(method, cell);
    return value;
  }

  /**
   * Whether a term is worth computing once for each code of the only column that it reads. One of a
   * list of literals is not, since its code is, and keeps the list as its dictionary.
   */
  boolean canMemoize(Term term) {
    int source = textSource(term);
    return program.memoizes()
        && source >= 0
        && term.has(Term.Trait.COSTLY)
        && !(term.operation() instanceof Operation.Decode)
        && (variant.unrepeated() & Variant.bit(source)) == 0;
  }

  Value memoized(Term term) {
    int source = textSource(term);
    Program own = Program.of(Form.ROW, term, false);
    String memo = method.slot(Memo.class, "memo", runner -> new Memo(own, runner));
    String code = "(int) " + array("long[]", "words", source) + "[i] + 1";
    String entry =
        method.variable(
            "int",
            "entry",
            isNullable(source) ? array("boolean[]", "nulls", source) + "[i] ? 0 : " + code : code);
    String known = method.hoist("boolean[]", "known", memo + ".known");
    method.add("if (!%1$s[%2$s]) %3$s.fill(%2$s, i);", known, entry, memo);
    String nulls = method.hoist("boolean[]", "nulls", memo + ".nulls");
    return read(
        term.type(),
        field -> memo + "." + field,
        entry,
        method.variable("boolean", "isNull", nulls + "[" + entry + "]"));
  }

  private int textSource(Term term) {
    for (int source = 0; source < program.sources().size(); source++) {
      Term candidate = program.sources().get(source);
      if (candidate.type().hasDictionary()
          && candidate.operation() instanceof Operation.Input input
          && input.column() == term.soleInput()) {
        return source;
      }
    }
    return -1;
  }

  private Value input(DataType type, int source) {
    String isNull =
        isNullable(source)
            ? method.variable("boolean", "isNull", array("boolean[]", "nulls", source) + "[i]")
            : Value.NEVER;
    return read(type, field -> accessor(source, field), "i", isNull);
  }

  /** Reads an element of something that has words, highs and a dictionary, as a column does. */
  private Value read(DataType type, Function<String, String> field, String index, String isNull) {
    String word = method.hoist("long[]", "words", field.apply("words")) + "[" + index + "]";
    return switch (type.layout()) {
      case WORD -> Value.of(type, variable(type, word), isNull);
      case WIDE -> {
        String low = variable(type, word);
        String high = method.hoist("long[]", "highs", field.apply("highs")) + "[" + index + "]";
        yield new Value(type, low, method.variable("long", "high", high), isNull, null);
      }
      case BYTES -> {
        String code = method.variable("long", "code", word);
        yield text(type, new Value.Coded(field.apply("dictionary"), code), isNull);
      }
    };
  }

  private String variable(DataType type, String word) {
    return method.variable(Representation.of(type).javaType, "value", Value.fromWord(type, word));
  }

  /** The text is located only where it is used; a text that is passed on by its code never is. */
  private Value text(DataType type, Value.Coded coded, String isNull) {
    String view = method.slot(Text.class, "view", runner -> new Text(runner.query()));
    String located = "%s.view(%s, %s)".formatted(view, coded.dictionary(), coded.code());
    return new Value(type, located, "0L", isNull, coded);
  }

  private Value constant(
      DataType type, boolean nullable, Function<Runner, @Nullable Object> value) {
    Value cell =
        Value.inCell(
            type,
            method.slot(
                Cell.class,
                "cell",
                runner -> new Cell().set(type, value.apply(runner), runner.query())));
    String main = method.outerVariable(cell.representation().javaType, "constant", cell.main());
    String isNull =
        nullable ? method.outerVariable("boolean", "isNull", cell.isNull()) : Value.NEVER;

    return cell.representation().isWide()
        ? new Value(type, main, method.outerVariable("long", "high", cell.high()), isNull, null)
        : Value.of(type, main, isNull);
  }

  private Value object(Term term, Class<?> type, Function<Runner, Object> maker) {
    return Value.of(term.type(), method.slot(type, "helper", maker), Value.NEVER);
  }

  private boolean isNullable(int source) {
    return (variant.nullable() & Variant.bit(source)) != 0;
  }

  private String array(String type, String field, int source) {
    return method.hoist(type, field, accessor(source, field));
  }

  private String accessor(int source, String field) {
    String call = "columns[" + source + "]." + field + "()";
    return field.equals("dictionary") ? method.hoist("Dictionary", field, call) : call;
  }
}
