package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTokenizerTest {
  private static final JsonFactory JACKSON = new JsonFactory();
  private static final String NOISE = "{}[]\",:\\ \n\t01-.ekén";
  private static final String RECORDS =
      """
      {"k":1,"k":"a string of some length é","k":{"k":[{"k":2.5e1},"x"],"k":""},"k":null}
      {"k": 10, "k": "a\\"b\\n", "other": -1, "k": [], "k": {}, "k":0}""";

  private int shortcuts;

  @Test
  void shortcutsChangeNoValueAndNoError() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      String text = damaged(random);
      byte[] bytes = text.getBytes(UTF_8);
      byte[] padded = ("\"k\"" + text + "\"}").getBytes(UTF_8);

      assertThat(trace(JsonTokenizer.of(padded, 3, 3 + bytes.length, false)))
          .as(text)
          .isEqualTo(trace(JACKSON.createParser(bytes)));
    }
    assertThat(shortcuts).isPositive();
  }

  private static String damaged(Random random) {
    StringBuilder text = new StringBuilder(RECORDS);
    for (int changes = random.nextInt(3); changes > 0; changes--) {
      int at = random.nextInt(text.length());
      int noise = random.nextInt(NOISE.length());
      text.replace(at, at + random.nextInt(2), NOISE.substring(noise, noise + random.nextInt(2)));
    }
    return random.nextInt(4) > 0
        ? text.toString()
        : text.substring(0, random.nextInt(text.length()));
  }

  /** Each value with its place, and then any error. Strings are passed over unread. */
  private List<String> trace(JsonParser parser) throws IOException {
    List<String> trace = new ArrayList<>();
    try (parser) {
      for (JsonToken token; (token = nextValue(parser)) != null; ) {
        trace.add(
            "%s %s at %d, %s"
                .formatted(
                    token,
                    token.isNumeric() ? parser.getText() : "",
                    parser.currentTokenLocation().getByteOffset(),
                    parser.getParsingContext().pathAsPointer()));
      }
    } catch (JsonProcessingException e) {
      // A message may end with the token before, which a shortcut leaves out.
      trace.add(e.getOriginalMessage().replaceFirst(" in [A-Z_]+$", ""));
    }
    return trace;
  }

  private JsonToken nextValue(JsonParser parser) throws IOException {
    if (parser instanceof JsonTokenizer own
        && own.getParsingContext().inObject()
        && own.skipKey("k", JsonEncoder.key("k"))) {
      shortcuts++;
      return own.currentToken();
    }
    return parser.nextValue();
  }
}
