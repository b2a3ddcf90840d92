package io.rangefold.engine.codegen;

import static java.time.ZoneOffset.UTC;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.engine.function.Castability;
import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.JsonFunctions;
import io.rangefold.runtime.function.NestedAccess;
import io.rangefold.runtime.function.NumberCasts;
import io.rangefold.runtime.function.TextCasts;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.JsonDecoder;
import java.util.List;

/** CAST and TRY_CAST. */
final class CastTerms {
  private CastTerms() {}

  static Term cast(Term term, DataType to) {
    DataType from = term.type();
    if (term.isNullLiteral() || from.equals(DataType.UNTYPED)) {
      return TermFactory.literal(to, null);
    } else if (from.equals(to)) {
      return term;
    } else if (!Castability.canCast(from, to)) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH, from.kind() + " cannot be cast to " + to.kind());
    }
    return term.literal() != null && !Castability.dependsOnZone(from, to)
        ? castLiteral(term, to)
        : convert(term, to);
  }

  /** NULL where the cast fails. An error in the operand itself is still an error. */
  static Term tryCast(Term term, DataType to) {
    boolean byParts = to.isNested() && term.type().kind() == to.kind() && !term.type().equals(to);
    boolean decodes = term.type().kind() == TypeKind.JSON && !Coercion.isText(to);
    Term cast =
        byParts
            ? NestedTerms.cast(term, to, CastTerms::tryCast)
            : decodes ? fromJson(term, to, JsonDecoder.Mode.LENIENT) : cast(term, to);
    Term none = TermFactory.literal(to, null);
    if (cast.equals(term) || !cast.has(Term.Trait.FALLIBLE)) {
      return cast;
    }
    boolean parsed = term.type().kind() == TypeKind.VARCHAR && !to.hasDictionary();
    Term guard =
        parsed
            ? TermFactory.call(TextCasts.class, "parses", DataType.BOOLEAN, term, parser(to))
            : TermFactory.not(TermFactory.isNull(term));
    return TermFactory.choice(to, List.of(guard, Term.of(Control.TRY, to, cast, none), none));
  }

  /** A literal that cannot be cast fails only if a row evaluates it. */
  private static Term castLiteral(Term term, DataType to) {
    try {
      return TermFactory.literal(to, Conversions.convert(term.literal(), to, UTC));
    } catch (RangefoldException e) {
      return convert(term, to);
    }
  }

  private static Term convert(Term term, DataType to) {
    TypeKind from = term.type().kind();
    if (to.kind() == TypeKind.VARCHAR) {
      return toText(term, to);
    } else if (from == TypeKind.VARCHAR) {
      return fromText(term, to);
    } else if (from == TypeKind.JSON) {
      return fromJson(term, to, JsonDecoder.Mode.STRICT);
    } else if (to.kind() == TypeKind.JSON) {
      return TermFactory.let(List.of(term), value -> !value.isCheap(), once -> toJson(once.get(0)));
    } else if (to.isNested()) {
      return NestedTerms.cast(term, to, CastTerms::cast);
    } else if (to.kind() == TypeKind.BOOLEAN) {
      return TermFactory.not(ComparisonTerms.equal(term, TermFactory.word(0)));
    } else if (from == TypeKind.BOOLEAN) {
      return cast(
          TermFactory.call(NumberCasts.class, "sameWord", DataType.decimal(1, 0), term), to);
    } else if (to.kind().isFloating()) {
      return toFloating(term, to);
    } else if (Coercion.isExact(to)) {
      return ExactTerms.fit(from.isFloating() ? round(term, to) : term, to);
    }
    return DateTerms.cast(term, to);
  }

  private static Term fromText(Term text, DataType to) {
    return switch (to.kind()) {
      case VARBINARY -> TermFactory.call(TextCasts.class, "parseBinary", to, text);
      case JSON -> TermFactory.call(TextCasts.class, "parseJson", to, text);
      case LIST, STRUCT, MAP ->
          TermFactory.call(TextCasts.class, "parseNested", to, text, parser(to));
      default -> TermFactory.call(Representation.of(to).parse(), to, List.of(text, parser(to)));
    };
  }

  private static Term fromJson(Term json, DataType to, JsonDecoder.Mode mode) {
    Term name = TermFactory.literal(DataType.VARCHAR, mode.name());
    return NestedTerms.firstPart(
        TermFactory.call(JsonFunctions.class, "decode", DataType.list(to), json, name), to);
  }

  private static Term toJson(Term value) {
    Term holder = NestedTerms.pack(DataType.list(value.type()), List.of(value));
    return TermFactory.choice(
        DataType.JSON,
        List.of(
            TermFactory.isNull(value),
            TermFactory.literal(DataType.JSON, null),
            TermFactory.call(JsonFunctions.class, "encode", DataType.JSON, holder)));
  }

  private static Term parser(DataType target) {
    return Term.of(new Operation.Parser(target), DataType.BOOLEAN);
  }

  private static Term toText(Term term, DataType to) {
    Term text =
        switch (term.type().kind()) {
          case VARCHAR -> term;
          case JSON -> TermFactory.call(NestedAccess.class, "same", DataType.VARCHAR, term);
          case LIST, STRUCT, MAP ->
              TermFactory.call(TextCasts.class, "formatNested", DataType.VARCHAR, term);
          case TIMESTAMPTZ, TIMESTAMPTZ_NS ->
              TermFactory.call(TextCasts.class, "formatInstant", DataType.VARCHAR, term);
          default ->
              TermFactory.call(
                  Representation.of(term.type()).format(), DataType.VARCHAR, List.of(term));
        };
    int length = text.type().precision();
    return to.precision() == 0 || (length > 0 && length <= to.precision())
        ? text
        : TermFactory.call(TextCasts.class, "limited", to, text);
  }

  private static Term toFloating(Term term, DataType to) {
    DataType from = term.type();
    if (to.kind() == TypeKind.REAL) {
      return TermFactory.call(NumberCasts.class, "doubleToReal", to, cast(term, DataType.DOUBLE));
    } else if (from.kind() == TypeKind.REAL) {
      return TermFactory.call(NumberCasts.class, "sameDouble", to, term);
    }
    return from.scale() == 0 && from.isOneWord()
        ? TermFactory.call(NumberCasts.class, "integerToDouble", to, term)
        : TermFactory.call(
            NumberCasts.class, "decimalToDouble", to, term, TermFactory.word(from.scale()));
  }

  private static Term round(Term floating, DataType exact) {
    return exact.kind().isInteger()
        ? TermFactory.call(NumberCasts.class, "doubleToInteger", DataType.BIGINT, floating)
        : TermFactory.call(
            NumberCasts.class,
            "doubleToDecimal",
            DataType.decimal(DataType.MAX_DIGITS, exact.scale()),
            floating);
  }
}
