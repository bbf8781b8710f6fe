package peer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.entity.EntityTickEvent;
import net.minestom.server.timer.TaskSchedule;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Starts and stops Minestom, and logs those steps in Paper's words and order. */
final class Server {
    /** The game runs commands and players on one thread of this name. Minestom has two, and both get it. */
    static final String THREAD = "Server thread";
    static final Logger LOG = LogManager.getLogger("net.minecraft.server.MinecraftServer");

    private final Settings settings;
    private final AtomicBoolean stopping = new AtomicBoolean();
    private World world;

    Server(Settings settings) {
        this.settings = settings;
    }

    void start() throws IOException, InterruptedException {
        System.setProperty("minestom.shutdown-on-signal", "false");
        System.setProperty("minestom.chunk-view-distance", settings.text("view-distance", "5"));
        // A machine that runs many tests at once may hold a client up for longer than Minestom's 15 seconds.
        System.setProperty("minestom.keep-alive-kick", "60000");
        System.setProperty("minestom.login-plugin-message-timeout", "60000");
        LOG.info("Starting minecraft server version {}", MinecraftServer.VERSION_NAME);
        LOG.info("Loading properties");
        LOG.info("This server is running Paper version {}-1-main@0000000 (Implementing API version {}-R0.1-SNAPSHOT)",
            MinecraftServer.VERSION_NAME, MinecraftServer.VERSION_NAME);
        MinecraftServer minestom = MinecraftServer.init(settings.auth());
        MinecraftServer.getExceptionManager().setExceptionHandler(failure -> LOG.error("Minestom threw an exception", failure));
        Console console = new Console(this);
        Thread.ofPlatform().name("Server console handler").daemon().start(console::start);

        String address = settings.text("server-ip", "127.0.0.1"), level = settings.text("level-name", "world");
        int port = settings.number("server-port", 0);
        LOG.info("Starting Minecraft server on {}:{}", address, port);
        LOG.info("Preparing level \"{}\"", level);
        long preparing = System.nanoTime();
        Thread.sleep(settings.number("peer-level-delay-ms", 0));
        world = new World(Path.of(level));
        LOG.info("Done preparing level \"{}\" ({})", level, secondsSince(preparing));

        Screens.install();
        Players players = new Players(world, settings.number("max-players", 20));
        Commands commands = new Commands(this, world, players, new Rules(world));
        MinecraftServer.getGlobalEventHandler().addListener(EntityTickEvent.class, _ -> Thread.currentThread().setName(THREAD));
        MinecraftServer.getSchedulerManager().scheduleTask(() -> {
            Thread.currentThread().setName(THREAD);
            console.drainTo(commands::run);
        }, TaskSchedule.nextTick(), TaskSchedule.nextTick());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (shutDown()) LogManager.shutdown();
        }, "Server Shutdown Thread"));
        console.open();
        minestom.start(address, port);
        LOG.info("Done ({})! For help, type \"help\"", secondsSince(Main.STARTED));
    }

    boolean isRunning() {
        return !stopping.get();
    }

    void stop() {
        if (shutDown()) exit(0);
    }

    /** Saves and disconnects everyone. It returns false if another thread is already doing so. */
    private boolean shutDown() {
        if (stopping.getAndSet(true)) return false;
        LOG.info("Stopping server");
        LOG.info("Saving players");
        MinecraftServer.getConnectionManager().getOnlinePlayers()
            .forEach(player -> player.kick(Component.translatable("multiplayer.disconnect.server_shutdown")));
        LOG.info("Saving worlds");
        if (world != null) world.save();
        LOG.info("ThreadedAnvilChunkStorage: All dimensions are saved");
        return true;
    }

    static void exit(int code) {
        LogManager.shutdown();
        System.exit(code);
    }

    private static String secondsSince(long nanoTime) {
        return String.format(Locale.ROOT, "%.3fs", (System.nanoTime() - nanoTime) / 1e9);
    }
}
