package peer;

/** Stands in for Paper's launcher, which can be silent for long before the game's logging begins. */
public final class Main {
    static final long STARTED = System.nanoTime();

    public static void main(String[] arguments) throws Exception {
        Settings settings = new Settings();
        Thread.sleep(settings.number("peer-launcher-silence-ms", 0));
        System.out.println("Starting org.bukkit.craftbukkit.Main");
        Thread.currentThread().setName(Server.THREAD);
        try {
            new Server(settings).start();
        } catch (Exception failure) {
            Server.LOG.error("Failed to start the minecraft server", failure);
            Server.exit(1);
        }
    }
}
