package io.rangefold.engine.codegen;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.engine.function.Lambda;
import io.rangefold.engine.function.Routine;
import io.rangefold.runtime.function.NestedAccess;
import io.rangefold.runtime.function.SubqueryChecks;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes the terms that build nested values, take them apart and loop over them. */
final class NestedTerms {
  /** The most parts that one term appends, so that it fits a method. */
  private static final int MAX_PARTS = 16;

  private static final Routine RAISE = Routine.of(SubqueryChecks.class, "raise");

  private NestedTerms() {}

  /** A LIST or STRUCT of some parts. */
  static Term pack(DataType type, List<Term> parts) {
    if (parts.size() > MAX_PARTS) {
      int half = parts.size() / 2;
      return TermFactory.call(
          NestedAccess.class,
          "concat",
          type,
          packRun(type, parts, 0, half),
          packRun(type, parts, half, parts.size()));
    }
    List<Term> typed = new ArrayList<>();
    parts.forEach(part -> typed.add(CastTerms.cast(part, type.part(typed.size()))));
    return Term.of(Operation.Nested.PACK, type, typed);
  }

  /** The part with which some bytes begin. */
  static Term firstPart(Term bytes, DataType type) {
    return bytes.isNullLiteral()
        ? TermFactory.literal(type, null)
        : Term.of(Operation.Nested.FIRST_PART, type, bytes);
  }

  static Term field(Term struct, int index) {
    DataType type = struct.type();
    if (struct.operation() == Operation.Nested.PACK) {
      return struct.operand(index);
    }
    return firstPart(
        index == 0
            ? struct
            : TermFactory.call(NestedAccess.class, "field", type, struct, TermFactory.word(index)),
        type.part(index));
  }

  /**
   * A loop over the first of the lists.
   *
   * @param body is given the inputs that {@link Lambda} lists, without the row's
   */
  static Term loop(
      Lambda.Kind kind,
      DataType type,
      List<Term> lists,
      Operation.Variable runs,
      Function<List<Term>, Term> body) {
    if (lists.stream().anyMatch(Term::isNullLiteral)) {
      return TermFactory.literal(type, null);
    }
    List<Operation.Variable> variables =
        Stream.generate(Operation.Variable::new).limit(Lambda.PARAMETERS).toList();
    Term value =
        body.apply(
            List.of(
                Term.of(variables.get(Lambda.ELEMENT), lists.get(0).type().element()),
                Term.of(variables.get(Lambda.POSITION), DataType.BIGINT),
                Term.of(variables.get(Lambda.RESULT), type.element())));
    List<Term> operands = new ArrayList<>(lists);
    operands.add(
        CastTerms.cast(value, kind == Lambda.Kind.FILTER ? DataType.BOOLEAN : type.element()));
    return Term.of(new Operation.Loop(kind, variables, runs), type, operands);
  }

  /**
   * A term in a loop's body that is the same for all elements, but may fail and so cannot be
   * computed before the loop. If it is costly, the first element that needs it computes it for the
   * others.
   */
  static Term invariant(Term term, Operation.Variable runs) {
    return term.has(Term.Trait.COSTLY)
        ? Term.of(new Operation.LoopInvariant(runs), term.type(), term.apart())
        : term;
  }

  /**
   * A call that evaluates all of its operands. Where one is the nested value of a subquery, the
   * test for that subquery's error moves outside the call. The call then reads a single column, and
   * so is computed once for all the rows that share the value.
   */
  static Term withinGuards(List<Term> operands, Function<List<Term>, Term> call) {
    for (int i = 0; i < operands.size(); i++) {
      Term operand = operands.get(i);
      if (isGuard(operand)) {
        List<Term> bare = new ArrayList<>(operands);
        bare.set(i, operand.operand(1));
        Term value = withinGuards(bare, call);
        Term never = TermFactory.literal(value.type(), null);
        return Term.of(Control.CASE, value.type(), operand.operand(0), value, never);
      }
    }
    return call.apply(operands);
  }

  /** {@code CASE WHEN raise(error) IS NULL THEN value END}, which gives a nested value or fails. */
  static boolean isGuard(Term term) {
    return term.type().isNested()
        && term.operation() == Control.CASE
        && term.operand(0).operation() == Control.IS_NULL
        && term.operand(0).operand(0).invokes(RAISE);
  }

  /** Casts to another type of the same kind, part by part. */
  static Term cast(Term value, DataType to, BiFunction<Term, DataType, Term> castPart) {
    if (to.kind() == TypeKind.STRUCT) {
      return TermFactory.let(
          List.of(value),
          struct -> !struct.isCheap(),
          once -> castStruct(once.get(0), to, castPart));
    }
    Term list =
        loop(
            Lambda.Kind.TRANSFORM,
            to,
            List.of(value),
            new Operation.Variable(),
            inputs -> castPart.apply(inputs.get(Lambda.ELEMENT), to.element()));
    boolean keysMayMeet =
        to.kind() == TypeKind.MAP && !to.element().part(0).equals(value.type().element().part(0));
    return keysMayMeet ? TermFactory.call(NestedAccess.class, "toMap", to, list) : list;
  }

  private static Term castStruct(
      Term struct, DataType to, BiFunction<Term, DataType, Term> castPart) {
    List<Term> fields = new ArrayList<>();
    for (int i = 0; i < to.fields().size(); i++) {
      int source = struct.type().counterpart(to, i);
      fields.add(
          source < 0
              ? TermFactory.literal(to.part(i), null)
              : castPart.apply(field(struct, source), to.part(i)));
    }
    return TermFactory.choice(
        to, List.of(TermFactory.isNull(struct), TermFactory.literal(to, null), pack(to, fields)));
  }

  private static Term packRun(DataType type, List<Term> parts, int from, int to) {
    return pack(
        type.kind() == TypeKind.STRUCT
            ? DataType.tuple(Field.types(type.fields().subList(from, to)))
            : type,
        parts.subList(from, to));
  }
}
