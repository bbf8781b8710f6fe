package peer;

import static peer.Server.LOG;

import java.time.Duration;
import net.minestom.server.MinecraftServer;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Commands whose output does not simply follow them, as with Paper's own and its plugins'. */
final class LateReplies {
    private static final Duration LATER = Duration.ofSeconds(1);

    static void addTo(Commands commands) {
        commands.add("version", _ -> {
            LOG.info("Checking version, please wait...");
            later("ForkJoinPool.commonPool-worker-1", () -> LOG.info(
                "This server is running Paper version {}-1-main@0000000\nYou are running the latest version", MinecraftServer.VERSION_NAME));
        });
        commands.add("co lookup.*", _ -> {
            LOG.info("CoreProtect - Lookup searching. Please wait...");
            later("Thread-12", () -> {
                LOG.info("----- CoreProtect | Lookup Results -----");
                for (int row = 1; row <= 3; row++) {
                    pause(Duration.ofMillis(20));
                    LOG.info("{}.00/m ago - Alex broke stone.", row);
                }
            });
        });
        // This holds the game's thread for so many milliseconds. Meanwhile a plugin logs from another.
        commands.add("slow (\\d+)", a -> {
            Duration half = Duration.ofMillis(Long.parseLong(a.group(1)) / 2);
            Logger plugin = LogManager.getLogger("Dynmap");
            LOG.info("Slow work has begun");
            Thread.sleep(half);
            Thread.ofPlatform().name("Craft Scheduler Thread - 3 - Dynmap").start(() -> plugin.info("Rendered 100 tiles")).join();
            Thread.sleep(half);
            LOG.info("Slow work is done");
        });
    }

    private static void later(String thread, Runnable work) {
        Thread.ofPlatform().name(thread).daemon().start(() -> {
            pause(LATER);
            work.run();
        });
    }

    private static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
