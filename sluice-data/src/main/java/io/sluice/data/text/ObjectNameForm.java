package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Prints an [ObjectName]. Only the binder, which has the catalog, can read a name.
record ObjectNameForm(SqlType type) implements TextForm {
  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    if (Ascii.digits(utf8, start, end) < 0) {
      throw SluiceException.unsupported(
              "a name as a " + type + " in an array, a file or a typed parameter")
          .hint("Cast text to " + type + ".");
    }
    out.appendValue(
        ObjectName.unnamed((Long) TextForm.of(SqlType.OID).parse(Ascii.trimmed(utf8, start, end)))
            .boxed());
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    TextVector text = (TextVector) vector;
    out.append(text.bytes(), text.start(row) + Integer.BYTES, text.end(row));
  }
}
