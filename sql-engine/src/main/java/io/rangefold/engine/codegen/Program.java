package io.rangefold.engine.codegen;

import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Terms that one loop evaluates. A variant is compiled when a batch first needs it. Thread-safe.
 */
final class Program {
  private final Form form;
  private final List<Term> terms;
  private final List<DataType> types;
  private final boolean memoizes;
  private final List<Term> sources = new ArrayList<>();
  private final Map<Variant, Compiled> variants = new ConcurrentHashMap<>();

  /** A kernel, and the makers of each thread's slots for it. */
  record Compiled(Kernel kernel, List<Function<Runner, Object>> slots) {}

  /**
   * Makes a program.
   *
   * @param types the types in which the terms' values are written
   * @param memoizes whether terms of one text column may be computed once for each code
   */
  Program(Form form, List<Term> terms, List<DataType> types, boolean memoizes) {
    this.form = form;
    this.terms = form == Form.ROW ? terms : terms.stream().map(Program::onceIfBound).toList();
    this.types = types;
    this.memoizes = memoizes;
    this.terms.forEach(this::addSources);
  }

  static Program of(Form form, Term term, boolean memoizes) {
    return new Program(form, List.of(term), List.of(term.type()), memoizes);
  }

  Form form() {
    return form;
  }

  List<Term> terms() {
    return terms;
  }

  List<DataType> types() {
    return types;
  }

  /** Whether some value is a text that does not come from a list of literals. */
  boolean makesText() {
    return terms.stream()
        .anyMatch(
            term -> term.type().hasDictionary() && !(term.operation() instanceof Operation.Decode));
  }

  boolean memoizes() {
    return memoizes;
  }

  /** The columns and parameters that the loop reads, in the order in which its kernel has them. */
  List<Term> sources() {
    return sources;
  }

  Compiled compile(Variant variant) {
    return variants.computeIfAbsent(variant, key -> KernelWriter.write(this, key).compile());
  }

  /**
   * Sets apart a costly term that is the same for all rows, but could not be folded when the query
   * was planned. A text would be copied for each row anyway.
   */
  private static Term onceIfBound(Term term) {
    return term.isInvariant()
            && term.has(Term.Trait.BOUND)
            && term.has(Term.Trait.COSTLY)
            && !term.type().hasDictionary()
        ? term.apart()
        : term;
  }

  private void addSources(Term term) {
    Operation operation = term.operation();
    if ((operation instanceof Operation.Input || operation instanceof Operation.Parameter)
        && !sources.contains(term)) {
      sources.add(term);
    }
    term.inlineOperands().forEach(this::addSources);
  }
}
