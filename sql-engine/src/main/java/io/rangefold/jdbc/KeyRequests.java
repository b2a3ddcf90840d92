package io.rangefold.jdbc;

import io.rangefold.engine.session.KeyRequest;
import io.rangefold.runtime.error.ErrorCode;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The three ways in which JDBC asks for generated keys. Null stands for asking for none. */
final class KeyRequests {
  private KeyRequests() {}

  static @Nullable KeyRequest of(int flag) throws SQLException {
    return switch (flag) {
      case Statement.RETURN_GENERATED_KEYS -> KeyRequest.GENERATED;
      case Statement.NO_GENERATED_KEYS -> null;
      default ->
          throw SqlExceptions.of(
              ErrorCode.INVALID_ARGUMENT,
              flag + " is neither RETURN_GENERATED_KEYS nor NO_GENERATED_KEYS");
    };
  }

  static @Nullable KeyRequest of(int @Nullable [] numbers) {
    return numbers == null || numbers.length == 0
        ? null
        : new KeyRequest(List.of(), Arrays.stream(numbers).boxed().toList());
  }

  static @Nullable KeyRequest of(String @Nullable [] names) {
    return names == null || names.length == 0 ? null : new KeyRequest(List.of(names), List.of());
  }
}
