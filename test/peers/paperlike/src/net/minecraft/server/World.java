package net.minecraft.server;

import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.GZIPOutputStream;

/** A world with no land: a lock, a level.dat that names the release, and the players' files. */
final class World {
    private final Path dir;
    /** The lock lasts only as long as its channel is reachable. */
    private final FileChannel session;

    World(String name, String release, int dataVersion) throws IOException {
        dir = Files.createDirectories(Path.of(name));
        session = FileChannel.open(dir.resolve("session.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (session.tryLock() == null) throw new IOException(dir.resolve("session.lock") + ": already locked (possibly by other Minecraft instance?)");
        // A conversion adds files as well as changing them.
        Files.writeString(Files.createDirectories(dir.resolve("data-" + release)).resolve("converted"), release);
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(dir.resolve("level.dat"))))) {
            final int integer = 3, string = 8, compound = 10;
            field(out, compound, "");
            field(out, compound, "Data");
            field(out, integer, "DataVersion").writeInt(dataVersion);
            field(out, compound, "Version");
            field(out, string, "Name").writeUTF(release);
            out.write(new byte[3]); // The ends of the three compounds.
        }
    }

    private static DataOutputStream field(DataOutputStream out, int type, String name) throws IOException {
        out.writeByte(type);
        out.writeUTF(name);
        return out;
    }

    void savePlayer(String name) throws IOException {
        Files.writeString(Files.createDirectories(dir.resolve("playerdata")).resolve(name + ".dat"), name);
    }
}
