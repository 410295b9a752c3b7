package io.sluice.exec.function.scalar;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.function.array.ArrayFunctions;
import io.sluice.exec.function.datetime.DatetimeFunctions;
import io.sluice.exec.function.format.FormatFunctions;
import io.sluice.exec.function.json.JsonFunctions;
import io.sluice.exec.function.math.MathFunctions;
import io.sluice.exec.function.regex.RegexFunctions;
import io.sluice.exec.function.text.ByteFunctions;
import io.sluice.exec.function.text.StringFunctions;
import io.sluice.plan.function.Signature;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// The classes that declare scalar functions, each in a `switch` over names.
public enum Family {
  INTEGERS("Numbers", IntegerFunctions.class),
  NUMERICS("Numbers", NumericFunctions.class),
  FLOATS("Numbers", FloatFunctions.class),
  MATH("Numbers", MathFunctions.class),
  STRINGS("Text and bytes", StringFunctions.class),
  BYTES("Text and bytes", ByteFunctions.class),
  REGEXES("Regular expressions", RegexFunctions.class),
  FORMATS("Formatting", FormatFunctions.class),
  DATETIMES("Dates and times", DatetimeFunctions.class),
  ARRAYS("Arrays", ArrayFunctions.class),
  JSON("JSON", JsonFunctions.class),
  UUIDS("UUID", UuidFunctions.class),
  ANY_TYPE("Any type", AnyTypeFunctions.class);

  private final String title;
  private final Class<?> declarer;

  Family(String title, Class<?> declarer) {
    this.title = title;
    this.declarer = declarer;
  }

  public String title() {
    return title;
  }

  /// Every overload, by name. The names that a class switches over are among its string constants,
  /// so each of those is tried, and there is no list to keep.
  public List<Signature> signatures() {
    List<Signature> signatures = new ArrayList<>();
    for (String name : stringConstants()) {
      Overloads overloads = new Overloads(name);
      declare(name, overloads);
      overloads.all().forEach(overload -> signatures.add(overload.signature()));
    }
    return signatures;
  }

  /// A switch, since method references would each cost start-up a class.
  void declare(String name, Overloads f) {
    switch (this) {
      case INTEGERS -> IntegerFunctions.declare(name, f);
      case NUMERICS -> NumericFunctions.declare(name, f);
      case FLOATS -> FloatFunctions.declare(name, f);
      case MATH -> MathFunctions.declare(name, f);
      case BYTES -> ByteFunctions.declare(name, f);
      case REGEXES -> RegexFunctions.declare(name, f);
      case FORMATS -> FormatFunctions.declare(name, f);
      case STRINGS -> StringFunctions.declare(name, f);
      case DATETIMES -> DatetimeFunctions.declare(name, f);
      case ARRAYS -> ArrayFunctions.declare(name, f);
      case JSON -> JsonFunctions.declare(name, f);
      case UUIDS -> UuidFunctions.declare(name, f);
      case ANY_TYPE -> AnyTypeFunctions.declare(name, f);
    }
  }

  private Set<String> stringConstants() {
    Set<String> strings = new TreeSet<>();
    try (InputStream in = declarer.getResourceAsStream(declarer.getSimpleName() + ".class")) {
      for (PoolEntry entry :
          ClassFile.of().parse(requireNonNull(in).readAllBytes()).constantPool()) {
        if (entry instanceof StringEntry string) {
          strings.add(string.stringValue());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return strings;
  }
}
