package io.rangefold.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The values that one of Arrow's integration files describes, as comparable text. */
record ArrowJson(JsonNode root) {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /** A query's one column, in the form of {@link #expected}. */
  static List<String> values(Connection connection, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      String type = result.getMetaData().getColumnTypeName(1);
      while (result.next()) {
        values.add(String.valueOf(result.getString(1) == null ? null : value(result, type)));
      }
    }
    return values;
  }

  int width() {
    return root.at("/schema/fields").size();
  }

  String name(int column) {
    return field(column).get("name").asText();
  }

  boolean isNested(int column) {
    return !field(column).get("children").isEmpty();
  }

  /** Whether it has times of day with more digits than TIME has. */
  boolean needsFlooring(int column) {
    JsonNode type = field(column).get("type");
    return type.get("name").asText().equals("time")
        && type.get("unit").asText().equals("NANOSECOND");
  }

  List<String> expected(int column) {
    JsonNode type = field(column).get("type");
    JsonNode coding = field(column).get("dictionary");
    List<String> values = new ArrayList<>();
    for (JsonNode batch : root.get("batches")) {
      JsonNode array = batch.get("columns").get(column);
      for (int row = 0; row < array.get("count").asInt(); row++) {
        boolean coded = coding != null && isValid(array, row);
        values.add(
            coded
                ? cell(type, dictionary(coding), array.get("DATA").get(row).asInt())
                : cell(type, array, row));
      }
    }
    return values;
  }

  /** The values of a nested column, as JSON. A map is an object. */
  List<String> expectedJson(int column) {
    List<String> values = new ArrayList<>();
    for (JsonNode batch : root.get("batches")) {
      JsonNode array = batch.get("columns").get(column);
      for (int row = 0; row < array.get("count").asInt(); row++) {
        values.add(json(field(column), array, row).toString());
      }
    }
    return values;
  }

  private JsonNode json(JsonNode field, JsonNode array, int row) {
    JsonNode coding = field.get("dictionary");
    return coding != null && isValid(array, row)
        ? uncoded(field, dictionary(coding), array.get("DATA").get(row).asInt())
        : uncoded(field, array, row);
  }

  private JsonNode uncoded(JsonNode field, JsonNode array, int row) {
    JsonNode children = field.get("children");
    if (!isValid(array, row)) {
      return NODES.nullNode();
    } else if (children.isEmpty()) {
      return array.get("DATA").get(row);
    }
    String type = field.at("/type/name").asText();
    ObjectNode object = NODES.objectNode();
    if (type.equals("struct")) {
      for (int i = 0; i < children.size(); i++) {
        JsonNode child = children.get(i);
        object.set(child.get("name").asText(), json(child, array.at("/children/" + i), row));
      }
      return object;
    }
    ArrayNode list = NODES.arrayNode();
    int size = field.at("/type/listSize").asInt();
    int end = array.at("/OFFSET/" + (row + 1)).asInt((row + 1) * size);
    for (int at = array.at("/OFFSET/" + row).asInt(row * size); at < end; at++) {
      list.add(json(children.get(0), array.at("/children/0"), at));
    }
    if (type.equals("map")) {
      list.forEach(entry -> object.set(entry.get("key").asText(), entry.get("value")));
      return object;
    }
    return list;
  }

  private JsonNode field(int column) {
    return root.at("/schema/fields/" + column);
  }

  private JsonNode dictionary(JsonNode coding) {
    return root.get("dictionaries")
        .valueStream()
        .filter(dictionary -> dictionary.get("id").equals(coding.get("id")))
        .findFirst()
        .orElseThrow()
        .at("/data/columns/0");
  }

  private static boolean isValid(JsonNode array, int row) {
    return array.path("VALIDITY").path(row).asInt() == 1;
  }

  private static String cell(JsonNode type, JsonNode array, int row) {
    if (!isValid(array, row)) {
      return "null";
    }
    JsonNode data = array.path("DATA").path(row);
    String unit = type.path("unit").asText();
    return String.valueOf(
        switch (type.get("name").asText()) {
          case "floatingpoint" ->
              type.get("precision").asText().equals("DOUBLE")
                  ? data.asDouble()
                  : (float) data.asDouble();
          case "decimal" ->
              new BigDecimal(new BigInteger(data.asText()), type.get("scale").asInt());
          case "date" ->
              LocalDate.ofEpochDay(
                  Math.floorDiv(data.asLong(), unit.equals("DAY") ? 1 : 86_400_000));
          case "time" ->
              LocalTime.ofInstant(instant(data.asLong(), unit), ZoneOffset.UTC)
                  .truncatedTo(ChronoUnit.MICROS);
          case "timestamp" -> instant(data.asLong(), unit);
          case "binaryview", "utf8view" ->
              view(array, row, type.get("name").asText().equals("utf8view"));
          default -> data.asText();
        });
  }

  private static Instant instant(long count, String unit) {
    if (count == Long.MAX_VALUE || count == Long.MIN_VALUE) {
      return count < 0 ? Instant.MIN : Instant.MAX;
    }
    return Instant.EPOCH.plus(count, TimeUnit.valueOf(unit + "S").toChronoUnit());
  }

  private static String view(JsonNode array, int row, boolean text) {
    JsonNode view = array.get("VIEWS").get(row);
    if (view.has("INLINED")) {
      return view.get("INLINED").asText();
    }
    String buffer =
        array.get("VARIADIC_DATA_BUFFERS").get(view.get("BUFFER_INDEX").asInt()).asText();
    int start = 2 * view.get("OFFSET").asInt();
    String hex = buffer.substring(start, start + 2 * view.get("SIZE").asInt());
    return text ? new String(HEX.parseHex(hex), StandardCharsets.UTF_8) : hex;
  }

  private static Object value(ResultSet result, String type) throws SQLException {
    if (type.startsWith("TIMESTAMP") && result.getString(1).endsWith("infinity")) {
      return result.getString(1).startsWith("-") ? Instant.MIN : Instant.MAX;
    }
    return switch (type) {
      case "REAL", "DOUBLE" -> result.getDouble(1);
      case "VARBINARY" -> HEX.formatHex(result.getBytes(1));
      case "DATE" -> result.getObject(1, LocalDate.class);
      case "TIME" -> result.getObject(1, LocalTime.class);
      case "TIMESTAMP", "TIMESTAMP_NS" ->
          result.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC);
      case "TIMESTAMPTZ", "TIMESTAMPTZ_NS" -> result.getObject(1, Instant.class);
      default -> result.getObject(1);
    };
  }
}
