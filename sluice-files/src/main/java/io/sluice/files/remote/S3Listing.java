package io.sluice.files.remote;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.FileAccess;
import io.sluice.plan.catalog.FileVersion;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/// Finds the objects that a glob names, by listing those that start as it does.
final class S3Listing {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final int MAX_PAGE_BYTES = 16 << 20;

  private final String name;
  private final String glob;
  private final FileAccess.S3 access;

  S3Listing(String name, FileAccess.S3 access) {
    this.name = name;
    this.access = access;
    glob = S3Resource.keyOf(name);
  }

  static boolean isPattern(String name) {
    return WILDCARD.matcher(name).find();
  }

  /// As on a disk, an object's exact name wins over its meaning as a glob.
  List<FileVersion> run(Http http, Runnable checkpoint) {
    Predicate<String> matches = KeyGlob.compile(name, glob);
    String prefix = WILDCARD.split(glob, 2)[0];
    String bucketUrl = name.substring(0, name.length() - glob.length());
    Map<String, String> parameters = new TreeMap<>(Map.of("list-type", "2", "prefix", prefix));
    if (glob.indexOf('/', prefix.length()) < 0 && !glob.contains("**")) {
      parameters.put("delimiter", "/");
    }
    Map<String, FileVersion> found = new TreeMap<>();
    Set<String> tokens = new HashSet<>();
    while (true) {
      Page page = new Page();
      http.start(S3Resource.query(name, access, parameters), page).await(checkpoint);
      try {
        Element listing = page.parse();
        NodeList objects = listing.getElementsByTagName("Contents");
        for (int i = 0; i < objects.getLength(); i++) {
          Element object = (Element) objects.item(i);
          String key = text(object, "Key");
          if (key.equals(glob) || matches.test(key)) {
            long size = Long.parseUnsignedLong(text(object, "Size"));
            found.put(
                key,
                new FileVersion(
                    bucketUrl + key, size, Reply.plainTag(text(object, "ETag")), access));
          }
        }
        if (!text(listing, "IsTruncated").equals("true")) {
          break;
        }
        String token = text(listing, "NextContinuationToken");
        if (token.isEmpty() || !tokens.add(token)) {
          throw new IOException("it does not go on");
        }
        parameters.put("continuation-token", token);
      } catch (IOException | SAXException | NumberFormatException _) {
        throw new SluiceException(
            SqlState.IO_ERROR,
            "could not list \"" + name + "\": the answer is not a listing of S3");
      }
    }
    if (found.isEmpty()) {
      throw new SluiceException(SqlState.UNDEFINED_FILE, "no file matches \"" + name + "\"");
    }
    return found.containsKey(glob) ? List.of(found.get(glob)) : List.copyOf(found.values());
  }

  private static String text(Element parent, String child) {
    org.w3c.dom.Node found = parent.getElementsByTagName(child).item(0);
    return found == null ? "" : found.getTextContent();
  }

  private static final class Page implements Receiver {
    private final ByteArrayOutputStream xml = new ByteArrayOutputStream();

    @Override
    public @Nullable String range() {
      return null;
    }

    @Override
    public void begin(Reply reply) {
      xml.reset();
    }

    @Override
    public boolean accept(ByteBuffer bytes) throws IOException {
      Channels.newChannel(xml).write(bytes);
      return xml.size() <= MAX_PAGE_BYTES;
    }

    Element parse() throws IOException, SAXException {
      try {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        DocumentBuilder parser = factory.newDocumentBuilder();
        // The parser's own handler prints.
        parser.setErrorHandler(new DefaultHandler());
        Element root =
            parser.parse(new ByteArrayInputStream(xml.toByteArray())).getDocumentElement();
        if (!root.getTagName().startsWith("ListBucket")) {
          throw new IOException("it is some other document");
        }
        return root;
      } catch (ParserConfigurationException impossible) {
        throw new IllegalStateException(impossible);
      }
    }
  }
}
