package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.VARBINARY;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Uuids;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;

/** Functions of VARBINARY, encodings and digests. */
public final class Binaries {
  private static final Text MD5 = Text.constant("MD5".getBytes(UTF_8));
  private static final Text SHA_256 = Text.constant("SHA-256".getBytes(UTF_8));

  private Binaries() {}

  @Total
  @Scalar({"length", "octet_length"})
  public static int length(@Sql(VARBINARY) Text binary) {
    return binary.length();
  }

  @Total
  @Scalar("||")
  public static @Sql(VARBINARY) Text concatenate(
      @Sql(VARBINARY) Text left, @Sql(VARBINARY) Text right, Text out) {
    return out.append(left).append(right);
  }

  @Total(ifConstant = 2)
  @Scalar({"substring", "substr"})
  public static @Sql(VARBINARY) Text substring(
      @Sql(VARBINARY) Text binary, long from, long count, Text out) {
    int start = binary.start() + (int) Math.min(binary.length(), Math.max(from, 1) - 1);
    int length = (int) Math.min(binary.end() - start, Substrings.taken(from, count));
    return out.view(binary.bytes(), start, start + length);
  }

  @Total
  @Scalar
  public static int strpos(@Sql(VARBINARY) Text binary, @Sql(VARBINARY) Text part) {
    int at = CodePoints.find(binary, binary.start(), part);
    return at < 0 ? 0 : at - binary.start() + 1;
  }

  @Total
  @Scalar({"hex", "to_hex"})
  public static Text hex(@Sql(VARBINARY) Text binary, Text out) {
    return TextForm.appendHex(binary, out);
  }

  @Scalar({"unhex", "from_hex"})
  public static @Sql(VARBINARY) Text unhex(Text digits, Text out) {
    try {
      return view(HexFormat.of().parseHex(digits.toString()), out);
    } catch (IllegalArgumentException e) {
      throw notEncoded("pairs of hexadecimal digits", e);
    }
  }

  @Total
  @Scalar({"base64", "to_base64"})
  public static Text base64(@Sql(VARBINARY) Text binary, Text out) {
    return view(Base64.getEncoder().encode(binary.toBytes()), out);
  }

  @Scalar
  public static @Sql(VARBINARY) Text fromBase64(Text text, Text out) {
    try {
      return view(Base64.getDecoder().decode(text.toBytes()), out);
    } catch (IllegalArgumentException e) {
      throw notEncoded("Base64", e);
    }
  }

  @Total
  @Scalar
  public static @Sql(VARBINARY) Text encode(Text text, Text out) {
    return text;
  }

  @Scalar
  public static Text decode(@Sql(VARBINARY) Text binary, Text out) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(binary.bytes(), binary.start(), binary.length()));
      return binary;
    } catch (CharacterCodingException e) {
      throw notEncoded("UTF-8", e);
    }
  }

  @Total
  @Scalar
  public static Text md5(Text text, Derived<MessageDigest> digest, Text out) {
    return hash(text, digest.from(MD5, Binaries::algorithm), out);
  }

  @Total
  @Scalar("md5")
  public static Text md5OfBinary(
      @Sql(VARBINARY) Text binary, Derived<MessageDigest> digest, Text out) {
    return md5(binary, digest, out);
  }

  @Total
  @Scalar
  public static Text sha256(Text text, Derived<MessageDigest> digest, Text out) {
    return hash(text, digest.from(SHA_256, Binaries::algorithm), out);
  }

  @Total
  @Scalar("sha256")
  public static Text sha256OfBinary(
      @Sql(VARBINARY) Text binary, Derived<MessageDigest> digest, Text out) {
    return sha256(binary, digest, out);
  }

  @Total
  @Scalar(
      value = {"uuid", "gen_random_uuid"},
      deterministic = false)
  public static @Sql(TypeKind.UUID) Int128 uuid() {
    UUID random = UUID.randomUUID();
    return new Int128(
        Uuids.flip(random.getMostSignificantBits()), random.getLeastSignificantBits());
  }

  private static Text hash(Text text, MessageDigest digest, Text out) {
    digest.update(text.bytes(), text.start(), text.length());
    return TextForm.appendHex(view(digest.digest(), new Text()), out);
  }

  private static MessageDigest algorithm(String name) {
    try {
      return MessageDigest.getInstance(name);
    } catch (NoSuchAlgorithmException e) {
      throw new RangefoldException(ErrorCode.UNSUPPORTED, "This JVM does not provide " + name, e);
    }
  }

  private static Text view(byte[] bytes, Text out) {
    return out.view(bytes, 0, bytes.length);
  }

  private static RangefoldException notEncoded(String encoding, Exception cause) {
    return new RangefoldException(
        ErrorCode.INVALID_ENCODING, "The value is not " + encoding, cause);
  }
}
