package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.JsonText;
import io.rangefold.runtime.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path into JSON: a JSONPath such as {@code $.a[0]}, a JSON Pointer such as {@code /a/0}, or else
 * one key. It walks checked text without parsing it, and serves one thread.
 */
public final class JsonPath {
  private static final long NO_INDEX = Long.MAX_VALUE;
  private static final int MAX_STEPS = 1_000;
  private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"";

  /** The first of two dots is a step of its own. */
  private static final Pattern STEP =
      Pattern.compile(
          "(?<descent>\\.\\*\\*|\\.\\.(?=\\[)|\\.(?=\\.[^.]))|(?<any>\\.\\*|\\[\\*])"
              + "|\\[(?:#(?=-))?(?<index>-?\\d{1,18})]|\\.(?<quoted>"
              + QUOTED
              + ")|\\[(?<bracketed>"
              + QUOTED
              + "|'[^']*+')]|\\.(?<plain>[^.\\[\"][^.\\[]*+)",
          Pattern.DOTALL);

  /** Takes the values that a path finds. */
  interface Sink {
    void accept(byte[] bytes, int from, int to, Text out);
  }

  private enum Reach {
    ONE,
    MEMBERS,
    ELEMENTS,
    DESCENDANTS
  }

  /** A step to one value takes the key in an object, and the index in an array. */
  private record Step(Reach reach, @Nullable Text key, long index) {}

  private final List<Step> steps = new ArrayList<>();
  private final Text view = new Text();

  public JsonPath(String path) {
    if (path.equals("$") || path.startsWith("$.") || path.startsWith("$[")) {
      Matcher step = STEP.matcher(path);
      for (int at = 1; at < path.length(); at = step.end()) {
        if (!step.region(at, path.length()).lookingAt()) {
          throw invalid(path, "has an error at '" + path.substring(at) + "'");
        }
        steps.add(stepOf(step));
      }
    } else if (path.startsWith("/")) {
      for (String name : path.substring(1).split("/", -1)) {
        long index = name.matches("0|-?[1-9]\\d{0,17}") ? Long.parseLong(name) : NO_INDEX;
        steps.add(toKey(name.replace("~1", "/").replace("~0", "~"), index));
      }
    } else if (!path.isEmpty()) {
      steps.add(toKey(path, NO_INDEX));
    }
    if (steps.size() > MAX_STEPS
        || steps.stream().filter(step -> step.reach == Reach.DESCENDANTS).count() > 1) {
      throw invalid(path, "may have " + MAX_STEPS + " steps, and one .. among them");
    }
  }

  /** Whether it may find several values. */
  public boolean hasWildcard() {
    return steps.stream().anyMatch(step -> step.reach != Reach.ONE);
  }

  static RangefoldException invalid(String path, String problem) {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT, "The JSON path '" + path + "' " + problem);
  }

  /** Passes on what it finds, in order. Of two equal keys, the first counts. */
  void find(Text json, Sink sink, Text out) {
    int start = JsonText.skipSpaces(json.bytes(), json.start(), json.end());
    follow(0, json, start < json.end() ? start : -1, sink, out);
  }

  /** The number of elements in the array that begins at a place. */
  static int count(byte[] bytes, int array, int to) {
    int count = 0;
    for (int at = JsonText.next(bytes, array + 1, to); at >= 0; at = after(bytes, at, to)) {
      count++;
    }
    return count;
  }

  /** Where the key or value after the one at a place begins, or -1. */
  static int after(byte[] bytes, int at, int to) {
    return at < 0 ? at : JsonText.next(bytes, JsonText.skip(bytes, at, to), to);
  }

  private void follow(int first, Text json, int from, Sink sink, Text out) {
    byte[] bytes = json.bytes();
    int at = from;
    int next = first;
    for (; at >= 0 && next < steps.size() && steps.get(next).reach == Reach.ONE; next++) {
      Step step = steps.get(next);
      at =
          bytes[at] == '{'
              ? member(bytes, at, json.end(), step.key)
              : element(bytes, at, json.end(), step.index);
    }
    if (at >= 0 && next == steps.size()) {
      sink.accept(bytes, at, JsonText.skip(bytes, at, json.end()), out);
    } else if (at >= 0) {
      spread(next, json, at, sink, out);
    }
  }

  private void spread(int step, Text json, int from, Sink sink, Text out) {
    byte[] bytes = json.bytes();
    int to = json.end();
    Reach reach = steps.get(step).reach;
    if (reach == Reach.DESCENDANTS) {
      descend(step, json, from, sink, out);
    } else if (bytes[from] == (reach == Reach.MEMBERS ? '{' : '[')) {
      for (int at = JsonText.next(bytes, from + 1, to); at >= 0; at = after(bytes, at, to)) {
        at = reach == Reach.MEMBERS ? after(bytes, at, to) : at;
        follow(step + 1, json, at, sink, out);
      }
    }
  }

  /** Goes on from a value, and from every value within it. */
  private void descend(int step, Text json, int from, Sink sink, Text out) {
    byte[] bytes = json.bytes();
    int to = JsonText.skip(bytes, from, json.end());
    for (int at = from, end; at < to; at = JsonText.skipSpaces(bytes, end, to)) {
      byte next = bytes[at];
      boolean separates = next == ',' || next == ':' || JsonText.closes(next);
      end =
          separates || JsonText.opens(next)
              ? at + 1
              : JsonText.skipSpaces(bytes, JsonText.skip(bytes, at, to), to);
      boolean isKey = next == '"' && end < to && bytes[end] == ':';
      if (!separates && !isKey) {
        json.checkCancelledIfLong();
        follow(step + 1, json, at, sink, out);
      }
    }
  }

  private int member(byte[] bytes, int object, int to, @Nullable Text key) {
    for (int at = JsonText.next(bytes, object + 1, to); at >= 0 && key != null; ) {
      int end = JsonText.skip(bytes, at, to);
      int value = JsonText.next(bytes, end, to);
      Text name = JsonText.unquote(bytes, at, end, view);
      if (name != null && name.sameAs(key)) {
        return value;
      }
      at = after(bytes, value, to);
    }
    return -1;
  }

  /** A negative index counts from the end. */
  private static int element(byte[] bytes, int array, int to, long index) {
    if (bytes[array] != '[' || index == NO_INDEX) {
      return -1;
    }
    long left = index < 0 ? index + count(bytes, array, to) : index;
    int at = left < 0 ? -1 : JsonText.next(bytes, array + 1, to);
    for (; left > 0 && at >= 0; left--) {
      at = after(bytes, at, to);
    }
    return at;
  }

  private static Step stepOf(Matcher step) {
    if (step.group("descent") != null) {
      return new Step(Reach.DESCENDANTS, null, NO_INDEX);
    } else if (step.group("any") != null) {
      return new Step(step.group().equals(".*") ? Reach.MEMBERS : Reach.ELEMENTS, null, NO_INDEX);
    } else if (step.group("index") != null) {
      return new Step(Reach.ONE, null, Long.parseLong(step.group("index")));
    } else if (step.group("plain") != null) {
      return toKey(step.group("plain"), NO_INDEX);
    }
    String quoted = step.group(step.group("quoted") != null ? "quoted" : "bracketed");
    return toKey(
        quoted.substring(1, quoted.length() - 1).replaceAll("\\\\([\\\\\"])", "$1"), NO_INDEX);
  }

  private static Step toKey(String key, long index) {
    return new Step(Reach.ONE, new Text().append(key), index);
  }
}
