package io.rangefold.engine.file.format;

import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The options of a table function or of COPY. An option that the format never reads is reported as
 * an error.
 */
public final class FileOptions {
  private final Map<String, Object> unread;
  private final List<String> known = new ArrayList<>();

  public FileOptions(Map<String, Object> options) {
    unread = new HashMap<>(options);
  }

  /** The options that have not been read yet. */
  public FileOptions copy() {
    return new FileOptions(unread);
  }

  /** The value under any of the names, which are synonyms. */
  public Optional<String> text(String... names) {
    return value(names).map(value -> single(names[0], value));
  }

  /** The items of a list, or the one value that was given; none if the option is absent. */
  public List<String> texts(String... names) {
    return value(names).map(FileOptions::items).orElse(List.of()).stream()
        .map(item -> single(names[0], item))
        .toList();
  }

  /** Names with types, as in <code>{'zip': 'VARCHAR'}</code> or {@code 'zip VARCHAR'}. */
  public List<Field> columns(String... names) {
    Object value = value(names).orElse(null);
    if (value == null) {
      return List.of();
    }
    RangefoldException invalid =
        invalid(
            names[0], "a list such as 'zip VARCHAR, price DECIMAL(9, 2)' or {'zip': 'VARCHAR'}");
    if (value instanceof NestedValue struct && struct.type().kind() == TypeKind.STRUCT) {
      List<Field> columns = new ArrayList<>();
      for (Object type : struct.parts()) {
        String name = struct.type().fields().get(columns.size()).name();
        List<Field> declared = declarations("c " + single(names[0], type), invalid);
        if (declared.size() != 1) {
          throw invalid;
        }
        columns.add(new Field(name, declared.get(0).type(), true));
      }
      return columns;
    }
    return declarations(value.toString(), invalid);
  }

  /** The items of a LIST, or of a list in COPY's options. Any other value is its own only item. */
  public static List<? extends @Nullable Object> items(@Nullable Object value) {
    if (value instanceof NestedValue list && list.type().kind() == TypeKind.LIST) {
      return list.parts();
    }
    return value instanceof List<?> list ? list : Collections.singletonList(value);
  }

  /** One of the choices, which are in lower case. */
  public Optional<String> choice(String name, String... choices) {
    Optional<String> value = text(name).map(text -> text.toLowerCase(Locale.ROOT));
    if (value.isPresent() && !List.of(choices).contains(value.get())) {
      throw invalid(name, "one of '" + String.join("', '", choices) + "'");
    }
    return value;
  }

  public Optional<Boolean> flag(String name) {
    return text(name)
        .map(
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "true", "1", "on" -> true;
                  case "false", "0", "off" -> false;
                  default -> throw invalid(name, "true or false");
                });
  }

  public Optional<Integer> integer(String name, int min) {
    Optional<String> text = text(name);
    if (text.isPresent()
        && (!text.get().matches("-?\\d{1,9}") || Integer.parseInt(text.get()) < min)) {
      throw invalid(name, "a whole number, at least " + min);
    }
    return text.map(Integer::parseInt);
  }

  /** Called once every option that applies has been asked for. */
  public void rejectOthers() {
    for (String name : unread.keySet()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no option " + name + " here" + NearMatch.hint(name, known));
    }
  }

  public static RangefoldException invalid(String name, String expected) {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT, "The option " + name + " must be " + expected);
  }

  private Optional<Object> value(String... names) {
    known.addAll(List.of(names));
    Object found = null;
    for (String name : names) {
      Object value = unread.remove(name);
      found = value == null ? found : value;
    }
    return Optional.ofNullable(found);
  }

  private static String single(String name, @Nullable Object value) {
    if (value == null || value instanceof NestedValue || value instanceof List) {
      throw invalid(name, value == null ? "free of NULLs" : "a plain value, such as a text");
    }
    return value.toString();
  }

  /** Reads a list of names and types, as CREATE TABLE has one. */
  private static List<Field> declarations(String text, RangefoldException invalid) {
    try {
      if (Parser.parse("CREATE TABLE t (" + text + ")") instanceof Statement.CreateTable table) {
        return table.columns().stream()
            .map(each -> new Field(each.name(), each.type(), true))
            .toList();
      }
    } catch (RangefoldException e) {
      invalid.addSuppressed(e);
    }
    throw invalid;
  }
}
