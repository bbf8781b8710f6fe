package net.minecraft.server;

import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Starts, answers a few console commands and stops, in Paper's order and words. It speaks no game protocol. */
public final class Server {
    final Log log = new Log();
    public final Plugins plugins = new Plugins(this);
    /** Commands that run as soon as the start is over. */
    public final List<String> waiting = new ArrayList<>();
    /** Makes the start fail once the plugins are enabled, with a trace that names none of them. */
    public boolean crashes;
    public String release;
    private World world;
    private final Set<String> online = new TreeSet<>();

    public Server() throws IOException {}

    public void run() throws IOException {
        Properties build = new Properties(), settings = new Properties();
        build.load(Server.class.getResourceAsStream("/build.properties"));
        settings.load(new FileReader("server.properties"));
        release = build.getProperty("release");
        log.info("Starting minecraft server version " + release);
        log.info("This server is running Paper version " + release + "-" + build.getProperty("build") + "-main@0000000 (2026-01-01T00:00:00Z) (Implementing API version " + release + "-R0.1-SNAPSHOT)");
        new File("bukkit.yml").createNewFile();
        String host = settings.getProperty("server-ip"), port = settings.getProperty("server-port");
        log.info("Starting Minecraft server on " + host + ":" + port);
        try (ServerSocket listener = new ServerSocket(Integer.parseInt(port), 1, InetAddress.getByName(host))) {
            Thread.ofPlatform().daemon().start(() -> hangUp(listener));
            plugins.load();
            String level = settings.getProperty("level-name", "world");
            log.info("Preparing level \"" + level + "\"");
            world = new World(level, release, Integer.parseInt(build.getProperty("dataVersion")));
            plugins.enable();
            if (crashes || Boolean.parseBoolean(build.getProperty("crashes"))) obey("crash");
            log.info("Done (0.100s)! For help, type \"help\"");
            for (String line : waiting) obey(line);
            BufferedReader console = new BufferedReader(new InputStreamReader(System.in));
            for (String line; (line = console.readLine()) != null && !line.trim().equals("stop"); ) obey(line.trim());
            log.info("Stopping the server");
        } catch (IOException | RuntimeException e) {
            log.error("Encountered an unexpected exception", e);
        }
        log.info("Stopping server");
        plugins.disableAll();
        log.info("Saving worlds");
    }

    private static void hangUp(ServerSocket listener) {
        try {
            while (true) listener.accept().close();
        } catch (IOException closed) {
            // The server is stopping.
        }
    }

    private void obey(String line) throws IOException {
        String[] words = line.replaceFirst("^minecraft:", "").split(" ");
        String last = words[words.length - 1];
        switch (words[0]) {
            case "" -> {}
            case "crash" -> throw new IllegalStateException("the registry is in an unexpected state");
            case "scoreboard" -> log.info("Unknown scoreboard objective '" + last + "'");
            case "say" -> log.info("[Server] " + line.substring("say ".length()));
            case "list" -> log.info("There are " + online.size() + " of a max of 20 players online: " + String.join(", ", online));
            case "save-off" -> log.info("Automatic saving is now disabled");
            case "save-on" -> log.info("Automatic saving is now enabled");
            case "save-all" -> {
                log.info("Saving the game (this may take a moment!)");
                log.info("Saved the game");
            }
            case "join" -> {
                online.add(last);
                log.info(last + " joined the game");
                log.info(last + "[/127.0.0.1:50000] logged in with entity id 1 at ([world]0.5, 64.0, 0.5)");
                world.savePlayer(last);
            }
            case "leave" -> {
                online.remove(last);
                log.info(last + " lost connection: Disconnected");
            }
            default -> log.info("Unknown or incomplete command, see below for error");
        }
    }
}
