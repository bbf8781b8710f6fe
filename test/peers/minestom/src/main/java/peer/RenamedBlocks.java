package peer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Gives blocks their present names, as the game does when it opens an old world. Minestom fails on the old ones. */
final class RenamedBlocks {
    private static final Map<String, String> NEW_NAMES = Map.of("grass", "short_grass", "chain", "iron_chain");
    private static final int SECTOR = 4096, HEADER = 2 * SECTOR, ZLIB = 2;

    static void upgrade(Path regions) throws IOException {
        try (var files = Files.newDirectoryStream(regions, "*.mca")) {
            for (Path file : files) upgradeFile(file);
        }
    }

    /** Appends each changed chunk to the file and points the header at it. Other chunks keep their bytes. */
    private static void upgradeFile(Path file) throws IOException {
        ByteBuffer old = ByteBuffer.wrap(Files.readAllBytes(file));
        if (old.limit() < HEADER) return;
        var added = new ByteArrayOutputStream();
        added.write(new byte[-old.limit() & (SECTOR - 1)]);
        int padding = added.size();
        for (int entry = 0; entry < SECTOR; entry += 4) {
            int start = (old.getInt(entry) >>> 8) * SECTOR;
            if (start == 0 || old.get(start + 4) != ZLIB) continue;
            byte[] packed = rename(new ByteArrayInputStream(old.array(), start + 5, old.getInt(start) - 1));
            if (packed == null) continue;
            int sectors = Math.ceilDiv(packed.length + 5, SECTOR);
            old.putInt(entry, (old.limit() + added.size()) / SECTOR << 8 | sectors);
            added.write(ByteBuffer.allocate(sectors * SECTOR).putInt(packed.length + 1).put((byte) ZLIB).put(packed).array());
        }
        if (added.size() == padding) return;
        try (var out = Files.newOutputStream(file)) {
            out.write(old.array());
            added.writeTo(out);
        }
    }

    /** Returns the chunk with the new names, or null if it has no old one. No length in NBT spans a string, so bytes can be replaced. */
    private static byte[] rename(ByteArrayInputStream packed) throws IOException {
        String before, after;
        try (var in = new InflaterInputStream(packed)) {
            before = after = new String(in.readAllBytes(), ISO_8859_1);
        }
        for (var name : NEW_NAMES.entrySet()) after = after.replace(nameTag(name.getKey()), nameTag(name.getValue()));
        if (after.equals(before)) return null;
        var result = new ByteArrayOutputStream();
        try (var deflater = new Deflater(Deflater.BEST_SPEED); var out = new DeflaterOutputStream(result, deflater)) {
            out.write(after.getBytes(ISO_8859_1));
        }
        return result.toByteArray();
    }

    private static String nameTag(String block) {
        String id = "minecraft:" + block;
        return "Name\0" + (char) id.length() + id;
    }
}
