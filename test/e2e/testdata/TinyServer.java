import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Treats its console, its world's lock and its shutdown as the game does, on a real JVM. */
public class TinyServer {
    static FileChannel lock;

    static void say(String message) {
        System.out.println("[12:00:00] [Server thread/INFO]: " + message);
    }

    /** Saves for as long as the file "slow" exists. */
    static void save() {
        try {
            Files.writeString(Path.of("saving"), "");
            while (Files.exists(Path.of("slow"))) {
                Thread.sleep(10);
            }
            Files.writeString(Path.of("saves"), "hook\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (Exception e) {
            e.printStackTrace();
        }
    }

    public static void main(String[] args) throws Exception {
        say("Starting minecraft server version 1.21.4");
        Path world = Files.createDirectories(Path.of("world"));
        lock = FileChannel.open(world.resolve("session.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            say("Failed to start the minecraft server");
            return;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(TinyServer::save));
        say("Gr\u00fc\u00dfe, \u4e16\u754c, from process " + ProcessHandle.current().pid());
        say("Done (0.1s)! For help, type \"help\"");

        BufferedReader console = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            for (String line; (line = console.readLine()) != null; ) {
                if (line.equals("stop")) {
                    say("Stopping the server");
                    System.exit(0);
                } else if (line.startsWith("scoreboard players get x ")) {
                    say("Unknown scoreboard objective '" + line.substring(line.lastIndexOf(' ') + 1) + "'");
                } else {
                    say("Got " + line.length() + " characters: " + line);
                }
            }
        } catch (java.io.IOException hungUp) {
            // The game, too, runs on without a console.
        }
        Thread.sleep(120_000);
    }
}
