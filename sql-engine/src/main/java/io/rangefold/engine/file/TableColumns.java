package io.rangefold.engine.file;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The columns of a table of files: those that the files have, and those that their paths give.
 *
 * @param named by their places among the fields
 */
record TableColumns(List<Field> fields, Map<Integer, NamedColumn> named, MatchedColumns matched) {
  private static final String PADDED =
      "The partition key \"%1$s\" is text, to keep the zeros of %2$s. Give hive_types = {'%1$s': 'BIGINT'} to read numbers";

  /** As in DuckDB, the file's name follows the stored columns, and then the keys by their names. */
  static TableColumns of(
      MatchedColumns matched, SourceOptions options, Map<String, PartitionKey> keys) {
    TableColumns table =
        new TableColumns(new ArrayList<>(matched.fields()), new HashMap<>(), matched);
    options.filename().ifPresent(name -> table.addFilename(name, keys.containsKey(name)));
    for (Field declared : options.hiveTypes()) {
      if (!keys.containsKey(declared.name())) {
        throw new RangefoldException(
            ErrorCode.UNKNOWN_COLUMN,
            "hive_types names \"%s\", which is no partition key%s"
                .formatted(declared.name(), NearMatch.hint(declared.name(), keys.keySet())));
      }
    }
    keys.forEach((name, key) -> table.addKey(name, key, options.hiveTypes()));
    return table;
  }

  /** The files' columns in their order, with some of the target's columns put between them. */
  static TableColumns ofCopy(
      MatchedColumns matched,
      List<Field> target,
      List<Field> fromPaths,
      Function<String, PartitionKey> keys) {
    if (matched.fields().size() != target.size() - fromPaths.size()) {
      throw new RangefoldException(
          ErrorCode.BAD_FILE,
          "'%s' has %d columns, and COPY is to fill %d"
              .formatted(
                  matched.widest().name(),
                  matched.fields().size(),
                  target.size() - fromPaths.size()));
    }
    TableColumns table =
        new TableColumns(new ArrayList<>(matched.fields()), new HashMap<>(), matched);
    for (Field key : fromPaths) {
      int place = target.indexOf(key);
      table.fields.add(place, new Field(key.name(), key.type(), true));
      table.named.put(place, new NamedColumn(key.name(), key.type(), keys.apply(key.name())));
    }
    return table;
  }

  /** A sentence for each column whose type may surprise the author of a statement. */
  List<String> surprises() {
    List<String> sentences = new ArrayList<>(matched.conflicts());
    for (NamedColumn column : named.values()) {
      PartitionKey key = column.key();
      if (key != null && column.type().equals(DataType.VARCHAR)) {
        key.paddedNumber()
            .map(text -> PADDED.formatted(column.name(), text))
            .ifPresent(sentences::add);
      }
    }
    return sentences;
  }

  private void addFilename(String name, boolean isKey) {
    if (isKey || MatchedColumns.indexOf(fields, name) >= 0) {
      throw new RangefoldException(
          ErrorCode.DUPLICATE_COLUMN,
          "The files have a column \"%s\" already. Give another name, as in filename = 'source'"
              .formatted(name));
    }
    named.put(fields.size(), new NamedColumn(name, DataType.VARCHAR, null));
    fields.add(new Field(name, DataType.VARCHAR, true));
  }

  /** A key that is also a column of the files takes that column's place. */
  private void addKey(String name, PartitionKey key, List<Field> declared) {
    int stored = MatchedColumns.indexOf(fields, name);
    int given = MatchedColumns.indexOf(declared, name);
    DataType type =
        given >= 0
            ? declared.get(given).type()
            : key.type(stored < 0 ? null : fields.get(stored).type());
    named.put(stored < 0 ? fields.size() : stored, new NamedColumn(name, type, key));
    if (stored < 0) {
      fields.add(new Field(name, type, true));
    } else {
      fields.set(stored, new Field(fields.get(stored).name(), type, true));
    }
  }
}
