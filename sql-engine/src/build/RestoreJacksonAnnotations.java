import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnnotationRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Gives Arrow's classes in the self-contained jar their Jackson annotations back.
 *
 * <p>Relocating Jackson renames the annotations too, and an application's own Jackson would then
 * write a Schema or a Text wrongly. So each annotation gets a twin under its first name. Either
 * Jackson sees only its own, and the JVM passes over annotations whose classes are missing.
 */
final class RestoreJacksonAnnotations {
  private static final String SHADED = "io/rangefold/shaded/";

  private static final Remapper ORIGINAL_NAMES =
      new Remapper(Opcodes.ASM9) {
        @Override
        public String map(String name) {
          // Text's serializer extends the relocated Jackson's. This one writes the same string.
          return name.endsWith("/Text$TextSerializer")
              ? "com/fasterxml/jackson/databind/ser/std/ToStringSerializer"
              : name.replace(SHADED, "");
        }
      };

  public static void main(String[] arguments) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
        Stream<Path> files = Files.walk(jar.getPath("org/apache/arrow/vector"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        Files.write(file, restore(Files.readAllBytes(file)));
      }
    }
  }

  private static byte[] restore(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    addTwins(type.visibleAnnotations);
    type.fields.forEach(field -> addTwins(field.visibleAnnotations));
    for (MethodNode method : type.methods) {
      addTwins(method.visibleAnnotations);
      if (method.visibleParameterAnnotations != null) {
        Stream.of(method.visibleParameterAnnotations).forEach(RestoreJacksonAnnotations::addTwins);
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** ASM has null for an empty list. */
  private static void addTwins(List<AnnotationNode> annotations) {
    if (annotations == null) {
      return;
    }
    for (AnnotationNode annotation : List.copyOf(annotations)) {
      if (annotation.desc.contains(SHADED + "com/fasterxml/")) {
        AnnotationNode twin = new AnnotationNode(ORIGINAL_NAMES.mapDesc(annotation.desc));
        annotation.accept(new AnnotationRemapper(annotation.desc, twin, ORIGINAL_NAMES));
        annotations.add(twin);
      }
    }
  }
}
