package io.rangefold.engine.codegen;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.engine.function.Routine;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression ready to be written as Java. Equal terms are computed once.
 *
 * <p>An exact number's type may be narrower than the one SQL gives it, with the same scale: the
 * literal 7 is a DECIMAL(1, 0), and a widening cast changes nothing. The narrow types show where
 * one word is enough and where overflow is impossible.
 */
final class Term {
  /**
   * The most code in one method: well under the 8,000 bytes above which HotSpot only interprets.
   */
  static final int MAX_WEIGHT = 100;

  private static final int NO_INPUT = -1;
  private static final int MANY_INPUTS = -2;
  private static final int APART_WEIGHT = 2;

  /** What may be true of a term or of any within it. */
  enum Trait {
    FALLIBLE,
    /** Worth a branch to avoid. */
    COSTLY,
    /** Differs between evaluations, as a term does that reads a variable from outside itself. */
    VOLATILE,
    /** Differs between executions. */
    BOUND
  }

  private final Operation operation;
  private final DataType type;
  private final List<Term> operands;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  /** The variables that it reads and does not bind itself. */
  private final Set<Operation.Variable> free;

  private final int input;
  private final int weight;
  private final int size;
  private final int hash;

  private Term(Operation operation, DataType type, List<Term> operands) {
    this.operation = operation;
    this.type = type;
    this.operands = operands;
    input = operation instanceof Operation.Input column ? column.column() : soleInput(operands);
    weight = operation == Control.APART ? APART_WEIGHT : weigh(operands);
    size = 1 + operands.stream().mapToInt(Term::size).sum();
    hash = 31 * (31 * operation.hashCode() + type.hashCode()) + operands.hashCode();
    operands.forEach(operand -> traits.addAll(operand.traits));
    addOwnTraits();
    free = freeVariables(operation, operands);
  }

  static Term of(Operation operation, DataType type, Term... operands) {
    return of(operation, type, List.of(operands));
  }

  /**
   * Makes a term. It sets apart costly operands that are the same for every row, so that they are
   * computed once, and then the heaviest operands until the rest fit one method.
   */
  static Term of(Operation operation, DataType type, List<Term> operands) {
    List<Term> kept = new ArrayList<>(operands);
    if (soleInput(operands) != NO_INPUT) {
      kept.replaceAll(term -> term.isInvariant() && !term.isCheap() ? term.apart() : term);
    }
    while (weigh(kept) > MAX_WEIGHT) {
      Term heaviest = Collections.max(kept, Comparator.comparingInt(Term::weight));
      if (heaviest.weight <= APART_WEIGHT) {
        break;
      }
      kept.set(kept.indexOf(heaviest), heaviest.apart());
    }
    return new Term(operation, type, kept);
  }

  Operation operation() {
    return operation;
  }

  DataType type() {
    return type;
  }

  List<Term> operands() {
    return operands;
  }

  Term operand(int index) {
    return operands.get(index);
  }

  /** The operands whose code is written where this term's is. */
  List<Term> inlineOperands() {
    return operation == Control.APART ? List.of() : operands;
  }

  /** A measure of the code that the term adds to a method. */
  int weight() {
    return weight;
  }

  /** The number of terms in it, those that are set apart and those that repeat included. */
  int size() {
    return size;
  }

  boolean has(Trait trait) {
    return traits.contains(trait) || (trait == Trait.VOLATILE && !free.isEmpty());
  }

  /** Whether evaluating it needlessly is both harmless and quicker than a branch. */
  boolean isCheap() {
    return !has(Trait.FALLIBLE) && !has(Trait.COSTLY);
  }

  /** Whether it has one value for all rows of an execution. */
  boolean isInvariant() {
    return input == NO_INPUT && !has(Trait.VOLATILE);
  }

  /** The only column on which its value depends, or a negative number. */
  int soleInput() {
    return has(Trait.VOLATILE) ? MANY_INPUTS : input;
  }

  /** The columns that it reads, with repeats. */
  Stream<Integer> columns() {
    return operation instanceof Operation.Input column
        ? Stream.of(column.column())
        : operands.stream().flatMap(Term::columns);
  }

  /** The value if it is a literal other than NULL. */
  @Nullable Object literal() {
    return operation instanceof Operation.Literal literal ? literal.value() : null;
  }

  boolean isNullLiteral() {
    return operation instanceof Operation.Literal literal && literal.value() == null;
  }

  boolean invokes(Routine routine) {
    return operation instanceof Operation.Invoke invoke && invoke.routine().equals(routine);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object == this
        || (object instanceof Term other
            && hash == other.hash
            && !has(Trait.VOLATILE)
            && operation.equals(other.operation)
            && type.equals(other.type)
            && operands.equals(other.operands));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  Term apart() {
    return operation == Control.APART ? this : new Term(Control.APART, type, List.of(this));
  }

  private void addOwnTraits() {
    if (operation instanceof Operation.Invoke invoke) {
      Routine routine = invoke.routine();
      addIf(!routine.isTotal(index -> operand(index).literal() != null), Trait.FALLIBLE);
      addIf(!routine.isDeterministic(), Trait.VOLATILE);
      addIf(routine.needsQuery(), Trait.BOUND);
      addIf(isText() || operands.stream().anyMatch(Term::isText), Trait.COSTLY);
    } else if (operation instanceof Operation.Apply apply) {
      traits.addAll(EnumSet.complementOf(EnumSet.of(Trait.VOLATILE)));
      addIf(!apply.function().isDeterministic(), Trait.VOLATILE);
    } else if (operation instanceof Operation.Parser parser) {
      addIf(parser.target().contains(part -> part.kind().isZoned()), Trait.BOUND);
    }
    addIf(operation instanceof Operation.Parameter, Trait.BOUND);
    addIf(
        operation instanceof Operation.Nested || operation instanceof Operation.Loop, Trait.COSTLY);
    addIf(operation == Control.APART || (operation instanceof Control && isText()), Trait.COSTLY);
  }

  private void addIf(boolean holds, Trait trait) {
    if (holds) {
      traits.add(trait);
    }
  }

  private boolean isText() {
    return type.hasDictionary();
  }

  private static Set<Operation.Variable> freeVariables(Operation operation, List<Term> operands) {
    Set<Operation.Variable> free = new HashSet<>();
    operands.forEach(operand -> free.addAll(operand.free));
    if (operation instanceof Operation.Variable variable) {
      free.add(variable);
    } else if (operation instanceof Operation.LoopInvariant invariant) {
      free.add(invariant.runs());
    } else if (operation instanceof Operation.Let let) {
      free.remove(let.variable());
    } else if (operation instanceof Operation.Loop loop) {
      loop.variables().forEach(free::remove);
      free.remove(loop.runs());
    }
    return Set.copyOf(free);
  }

  private static int weigh(List<Term> operands) {
    int total = operands.isEmpty() ? 1 : 2;
    for (Term operand : operands) {
      total += operand.weight;
    }
    return total;
  }

  private static int soleInput(List<Term> operands) {
    int sole = NO_INPUT;
    for (Term operand : operands) {
      if (operand.input != NO_INPUT) {
        sole = sole == NO_INPUT || sole == operand.input ? operand.input : MANY_INPUTS;
      }
    }
    return sole;
  }
}
