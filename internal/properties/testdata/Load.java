import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.util.*;

/** Reads one hex-coded properties file a line, and prints its sorted, hex-coded entries. */
public class Load {
    public static void main(String[] args) throws IOException {
        HexFormat hex = HexFormat.of();
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            Properties file = new Properties();
            try {
                file.load(new StringReader(new String(hex.parseHex(in.nextLine()), UTF_8)));
            } catch (IllegalArgumentException e) {
                System.out.println("malformed");
                continue;
            }
            TreeSet<String> pairs = new TreeSet<>();
            for (String key : file.stringPropertyNames()) {
                pairs.add(hex.formatHex(key.getBytes(UTF_8)) + "=" + hex.formatHex(file.getProperty(key).getBytes(UTF_8)));
            }
            System.out.println(String.join(",", pairs));
        }
    }
}
