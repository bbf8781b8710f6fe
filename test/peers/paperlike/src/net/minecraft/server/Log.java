package net.minecraft.server;

import java.io.*;
import java.nio.file.*;
import java.time.*;
import java.util.zip.GZIPOutputStream;

/** Writes each line to the terminal and to logs/latest.log, in Paper's two patterns. */
final class Log {
    private final PrintStream file;

    Log() throws IOException {
        Path latest = Files.createDirectories(Path.of("logs")).resolve("latest.log");
        for (int i = 1; Files.exists(latest); i++) {
            Path older = latest.resolveSibling(LocalDate.now() + "-" + i + ".log.gz");
            if (Files.exists(older)) continue;
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(older))) {
                Files.copy(latest, out);
            }
            Files.delete(latest);
        }
        file = new PrintStream(new FileOutputStream(latest.toFile()), true);
    }

    void info(String message) {
        write("INFO", message);
    }

    void error(String message, Throwable cause) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        write("ERROR", message + "\n" + trace.toString().stripTrailing());
    }

    synchronized void write(String level, String message) {
        String time = LocalTime.now().withNano(1).toString().substring(0, 8);
        file.println("[" + time + "] [Server thread/" + level + "]: " + message);
        System.out.println("[" + time + " " + level + "]: " + message);
    }
}
