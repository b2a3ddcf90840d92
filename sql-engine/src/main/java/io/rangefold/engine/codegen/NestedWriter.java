package io.rangefold.engine.codegen;

import io.rangefold.engine.function.Lambda;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Writes the code that encodes and decodes the parts of nested values. */
record NestedWriter(JavaMethod method, LeafWriter leaves) {
  Value pack(DataType type, List<Value> parts) {
    String out = method.variable("Text", "packed", buffer() + ".clear()");
    for (int i = 0; i < parts.size(); i++) {
      append(type.part(i), parts.get(i), out);
    }
    return Value.of(type, out, Value.NEVER);
  }

  Value firstPart(DataType type, Value source) {
    String text = method.variable("Text", "parts", source.isNull() + " ? null : " + source.main());
    return read(type, "%1$s == null || %1$s.length() == 0".formatted(text), text);
  }

  /**
   * Writes a loop.
   *
   * @param block writes a block with a header, whose terms are forgotten at its end
   * @param body writes the body
   */
  Value loop(
      Operation.Loop loop,
      DataType type,
      List<Value> lists,
      BiConsumer<String, Runnable> block,
      Supplier<Value> body) {
    Value result =
        Value.declare(method, type, method.variable("boolean", "isNull", Value.anyNull(lists)));
    block.accept(
        "if (!" + result.isNull() + ")",
        () -> {
          DataType element = lists.get(0).type().element();
          String cursor =
              method.slot(ListCursor.class, "cursor", runner -> new ListCursor(element, runner));
          method.add("%s.begin(%s);", cursor, lists.get(0).main());
          method.add("%s.word++;", leaves.cell(loop.runs()));
          if (loop.kind() == Lambda.Kind.REDUCE) {
            method.add("%s.result().append(%s);", cursor, lists.get(1).main());
          }
          block.accept(
              "while (" + cursor + ".next())", () -> step(loop, element, type, cursor, body));
          method.add("%s = %s.result();", result.main(), cursor);
        });
    return result;
  }

  private void step(
      Operation.Loop loop, DataType element, DataType type, String cursor, Supplier<Value> body) {
    IntFunction<String> cell = parameter -> leaves.cell(loop.variables().get(parameter));
    read(element, Value.NEVER, cursor + ".element").store(method, cell.apply(Lambda.ELEMENT));
    method.add("%s.word = %s.position;", cell.apply(Lambda.POSITION), cursor);
    if (loop.kind() == Lambda.Kind.REDUCE) {
      firstPart(type.element(), Value.of(type, cursor + ".takeResult()", Value.NEVER))
          .store(method, cell.apply(Lambda.RESULT));
    }
    Value value = body.get();
    if (loop.kind() == Lambda.Kind.FILTER) {
      method.add("if (%1$s != 0) %2$s.result().append(%2$s.element);", value.main(), cursor);
    } else {
      append(type.element(), value, cursor + ".result()");
    }
  }

  /** Reads the part with which a text begins, unless it is absent. */
  private Value read(DataType type, String absent, String text) {
    String codec = codec(type);
    String place = "%1$s.bytes(), %1$s.start()".formatted(text);
    String isNull = "%s || %s.isNull(%s)".formatted(absent, NestedCodec.class.getName(), place);
    Value value = Value.declare(method, type, method.variable("boolean", "isNull", isNull));
    method.add("if (!%s) {", value.isNull());
    value.assign(
        method,
        new Value(
            type,
            type.hasDictionary()
                ? "%s.view(%s, %s)".formatted(codec, place, buffer())
                : Value.fromWord(type, "%s.word(%s)".formatted(codec, place)),
            "%s.high(%s)".formatted(codec, place),
            Value.NEVER,
            null));
    method.add("}");
    return value;
  }

  private void append(DataType type, Value value, String out) {
    String codec = codec(type);
    if (value.isNullable()) {
      method.add("if (%s) %s.appendNull(%s); else", value.isNull(), codec, out);
    }
    if (type.hasDictionary()) {
      method.add("%s.appendText(%s, %s);", codec, value.main(), out);
    } else {
      String high = type.isWide() ? value.high() : "0L";
      method.add("%s.appendWords(%s, %s, %s);", codec, high, value.word(), out);
    }
  }

  private String codec(DataType type) {
    NestedCodec codec = new NestedCodec(type);
    return method.slot(NestedCodec.class, "codec", runner -> codec);
  }

  private String buffer() {
    return method.slot(Text.class, "buffer", runner -> new Text(runner.query()));
  }
}
