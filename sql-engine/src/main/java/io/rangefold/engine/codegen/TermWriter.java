package io.rangefold.engine.codegen;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.Infinity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/**
 * Writes the statements that compute terms for one row. A term is computed once for as long as its
 * variables are in scope, and one that may fail only on the paths that SQL says reach it.
 */
final class TermWriter {

  private final JavaMethod method;
  private final LeafWriter leaves;
  private final CallWriter calls;
  private final SelectionWriter selections;
  private final NestedWriter nested;
  private Map<Term, Value> inScope = new HashMap<>();

  TermWriter(JavaMethod method, Program program, Variant variant) {
    this.method = method;
    leaves = new LeafWriter(method, program, variant);
    calls = new CallWriter(method);
    selections = new SelectionWriter(method);
    nested = new NestedWriter(method, leaves);
  }

  Value write(Term term) {
    // Literals that happen to be equal stay apart, so that the text does not depend on them.
    if (term.operation() instanceof Operation.Literal literal) {
      return leaves.literal(term.type(), literal.value());
    }
    Value value = inScope.get(term);
    if (value == null) {
      value = compute(term);
      inScope.put(term, value);
    }
    return value;
  }

  private Value compute(Term term) {
    Operation operation = term.operation();
    if (leaves.canMemoize(term)) {
      return leaves.memoized(term);
    } else if (operation instanceof Control control) {
      return control(control, term);
    } else if (operation instanceof Operation.Invoke invoke) {
      return calls.invoke(invoke.routine(), term.type(), writeAll(term.operands()));
    } else if (operation instanceof Operation.Apply apply) {
      return calls.apply(apply.function(), writeAll(term.operands()));
    } else if (operation instanceof Operation.Extreme extreme) {
      return calls.extreme(extreme, term.type(), write(term.operand(0)), write(term.operand(1)));
    } else if (operation instanceof Operation.Decode decode) {
      return leaves.decode(decode.texts(), write(term.operand(0)));
    } else if (operation instanceof Operation.Let let) {
      write(term.operand(0)).store(method, leaves.cell(let.variable()));
      return write(term.operand(1));
    } else if (operation instanceof Operation.LoopInvariant invariant) {
      return leaves.apart(term.operand(0).operand(0), invariant.runs());
    } else if (operation == Operation.Nested.PACK) {
      return nested.pack(term.type(), writeAll(term.operands()));
    } else if (operation == Operation.Nested.FIRST_PART) {
      return nested.firstPart(term.type(), write(term.operand(0)));
    } else if (operation instanceof Operation.Loop loop) {
      List<Value> lists = writeAll(Util.skipLast(term.operands()));
      return nested.loop(
          loop, term.type(), lists, this::block, () -> write(Util.last(term.operands())));
    }
    return leaves.leaf(term);
  }

  private List<Value> writeAll(List<Term> terms) {
    List<Value> values = new ArrayList<>();
    terms.forEach(term -> values.add(write(term)));
    return values;
  }

  private Value control(Control control, Term term) {
    if (NestedTerms.isGuard(term)) {
      // Without a branch the value keeps its code, and is not copied for each row.
      write(term.operand(0));
      return write(term.operand(1));
    }
    return switch (control) {
      case IS_NULL -> {
        Value operand = write(term.operand(0));
        String flag = operand.isNullable() ? operand.isNull() + " ? 1L : 0L" : "0L";
        yield Value.of(term.type(), method.variable("long", "value", flag), Value.NEVER);
      }
      case IS_TRUE -> write(term.operand(0)).withNull(Value.NEVER);
      case FINITE -> finite(write(term.operand(0)));
      case OR -> or(term);
      case CASE ->
          SelectionWriter.suits(term)
              ? selections.choice(term.type(), writeAll(term.operands()))
              : choice(term);
      case COALESCE ->
          SelectionWriter.suits(term)
              ? selections.coalesce(term.type(), writeAll(term.operands()))
              : coalesce(term);
      case TRY -> attempt(term);
      case APART -> leaves.apart(term.operand(0));
    };
  }

  private Value finite(Value time) {
    long infinity = Infinity.of(time.type().kind());
    String test = "%s | Math.abs(%s) == %dL".formatted(time.isNull(), time.main(), infinity);
    String isNull = method.variable("boolean", "isNull", test);
    String word = method.variable("long", "value", isNull + " ? 0L : " + time.main());
    return Value.of(time.type(), word, isNull);
  }

  /** Cheap operands are combined without a branch. */
  private Value or(Term term) {
    Value first = write(term.operand(0));
    String found = method.variable("long", "value", first.main());
    String unknown = method.variable("boolean", "isNull", first.isNull());
    List<Value> operands = new ArrayList<>(List.of(first));
    String label = method.newName("or");
    block(
        label + ":",
        () -> {
          for (Term operand : term.operands().subList(1, term.operands().size())) {
            if (!operand.isCheap()) {
              method.add("if (%s != 0) break %s;", found, label);
            }
            Value value = write(operand);
            operands.add(value);
            method.add("%s |= %s;", found, value.main());
            if (value.isNullable()) {
              method.add("%s |= %s;", unknown, value.isNull());
            }
          }
        });
    if (operands.stream().noneMatch(Value::isNullable)) {
      return Value.of(term.type(), found, Value.NEVER);
    }
    method.add("%s &= %s == 0;", unknown, found);
    return Value.of(term.type(), found, unknown);
  }

  private Value choice(Term term) {
    List<Term> operands = term.operands();

    Value first = write(term.operand(0));
    Merge merge = new Merge(term);
    String label = method.newName("choice");
    block(
        label + ":",
        () -> {
          for (int i = 0; i + 1 < operands.size(); i += 2) {
            Value condition = i == 0 ? first : write(operands.get(i));
            Term result = operands.get(i + 1);
            block("if (" + condition.main() + " != 0)", () -> merge.leave(write(result), label));
          }
          merge.take(write(operands.get(operands.size() - 1)));
        });
    return merge.value();
  }

  private Value coalesce(Term term) {
    Value first = write(term.operand(0));
    Merge merge = new Merge(term);
    String label = method.newName("coalesce");
    block(
        label + ":",
        () -> {
          Value value = first;
          for (int i = 1; i < term.operands().size() && value.isNullable(); i++) {
            Value present = value.withNull(Value.NEVER);
            block("if (!" + value.isNull() + ")", () -> merge.leave(present, label));
            value = write(term.operand(i));
          }
          merge.take(value);
        });
    return merge.value();
  }

  private Value attempt(Term term) {
    Merge merge = new Merge(term);
    String error = method.newName("error");
    block("try", () -> merge.take(write(term.operand(0))));
    block(
        "catch (" + RangefoldException.class.getName() + " " + error + ")",
        () -> {
          method.add("if (!%1$s.code().isDataError()) throw %1$s;", error);
          merge.take(write(term.operand(1)));
        });
    return merge.value();
  }

  private void block(String header, Runnable contents) {
    Map<Term, Value> outer = inScope;
    inScope = new HashMap<>(outer);
    method.block(header, contents);
    inScope = outer;
  }

  /** The variables in which the branches of a term meet. */
  private final class Merge {
    private final Value target;
    private boolean nullable;

    Merge(Term term) {
      target = Value.declare(method, term.type(), method.variable("boolean", "isNull", "false"));
    }

    void take(Value value) {
      target.assign(method, value);
      if (value.isNullable()) {
        nullable = true;
        method.add("%s = %s;", target.isNull(), value.isNull());
      }
    }

    void leave(Value value, String label) {
      take(value);
      method.add("break %s;", label);
    }

    Value value() {
      return nullable ? target : target.withNull(Value.NEVER);
    }
  }
}
