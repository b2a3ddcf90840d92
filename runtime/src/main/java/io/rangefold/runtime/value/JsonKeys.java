package io.rangefold.runtime.value;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Matches the keys of one object after another to a list of names. Most objects have their keys in
 * the order of the one before, so that key is tried first. It serves one thread.
 */
public final class JsonKeys {
  public static final int END = -1;
  public static final int UNKNOWN = -2;

  private final String[] keys;

  /** Each key's JSON and a colon. */
  private final Text[] written;

  private final Map<String, Integer> places = new HashMap<>();
  private final boolean ignoresCase;

  /** For each key, and last for the start of an object, the key that followed it. */
  private final int[] successors;

  /** For each key, the number of the last object that had it. */
  private final long[] lastObjects;

  private long object;
  private int previous;
  private boolean repeated;

  public JsonKeys(List<String> names, boolean ignoresCase) {
    this.ignoresCase = ignoresCase;
    keys = names.toArray(String[]::new);
    written = names.stream().map(JsonEncoder::key).toArray(Text[]::new);
    for (int i = 0; i < keys.length; i++) {
      places.put(fold(names.get(i)), i);
    }
    successors = new int[keys.length + 1];
    Arrays.setAll(successors, i -> i + 1 < keys.length ? i + 1 : 0);
    lastObjects = new long[keys.length];
  }

  /** Starts on the object whose opening brace is the reader's token. */
  public void begin() {
    object++;
    previous = keys.length;
  }

  /**
   * Moves to the object's next value, and returns its name's place, {@link #UNKNOWN} or {@link
   * #END}.
   */
  public int next(JsonReader in) {
    int place = successors[previous];
    if (!in.skipKey(keys[place], written[place])) {
      if (in.next() == JsonToken.END_OBJECT) {
        return END;
      }
      place = places.getOrDefault(fold(in.key()), UNKNOWN);
      in.next();
    }
    if (place != UNKNOWN) {
      repeated = wasSeen(place);
      lastObjects[place] = object;
      successors[previous] = place;
      previous = place;
    }
    return place;
  }

  /** Whether the last key, which is a known one, came before in its object. */
  boolean isRepeated() {
    return repeated;
  }

  /** Refuses the last key, which is a known one, if its object had it before. */
  public void checkNotRepeated(JsonReader in) {
    if (repeated) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The object has the key \"" + in.key() + "\" twice");
    }
  }

  /** Whether the current object has had a key so far. */
  public boolean wasSeen(int place) {
    return lastObjects[place] == object;
  }

  private String fold(String key) {
    return ignoresCase ? key.toLowerCase(Locale.ROOT) : key;
  }
}
