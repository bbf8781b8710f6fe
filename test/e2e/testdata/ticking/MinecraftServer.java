package net.minecraft.server;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/**
 * A stand-in with the shape of the game's main loop: one thread of that name, which runs console
 * commands and plugins, and then parks until the next tick. Each plugin has a class loader of its own.
 * "load PLUGIN HOW AMOUNT" has a plugin, or the game's "hoppers", misbehave in every tick, and "once" in one.
 */
public class MinecraftServer {
    final Queue<String> commands = new ConcurrentLinkedQueue<>();
    final Map<String, BiConsumer<String, Long>> plugins = new TreeMap<>();
    final long[] tickTimes = new long[100];
    final List<byte[]> kept = new ArrayList<>();
    static PrintStream log;
    static java.nio.channels.FileLock worldLock;
    volatile boolean deaf;
    boolean paused;
    String[] load = {};
    long ticks, nextTick, measuredTicks, measuredFrom, measuredWall;

    static void say(String message) {
        String line = "[12:00:00] [Server thread/INFO]: " + message;
        log.println(line);
        System.out.println(line);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Files.createDirectories(Path.of("logs"));
        log = new PrintStream(new FileOutputStream("logs/latest.log"), true);
        say("Starting minecraft server version 1.21.4");
        Files.createDirectories(Path.of("world"));
        worldLock = new FileOutputStream("world/session.lock").getChannel().lock();
        MinecraftServer server = new MinecraftServer();
        for (File jar : Objects.requireNonNullElse(new File("plugins").listFiles(), new File[0])) {
            String name = jar.getName().replace(".jar", "");
            ClassLoader loader = new URLClassLoader(jar.getName(), new URL[] {jar.toURI().toURL()}, MinecraftServer.class.getClassLoader());
            server.plugins.put(name, (BiConsumer<String, Long>) loader.loadClass("org.example." + name.toLowerCase() + ".Task").getConstructor().newInstance());
        }
        for (int i = 0; i < 60; i++) { // A dump's cost grows with the threads.
            Thread worker = new Thread(() -> { while (true) LockSupport.park(); }, "Worker-Main-" + i);
            worker.setDaemon(true);
            worker.start();
        }
        new Thread(server::runServer, "Server thread").start();
        BufferedReader console = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = console.readLine()) != null; ) {
            if (!server.deaf) server.commands.add(line);
        }
    }

    void runServer() {
        say("Done (0.1s)! For help, type \"help\"");
        for (nextTick = System.nanoTime(); ; ) {
            long began = System.nanoTime();
            nextTick = Math.max(nextTick, began - 100_000_000) + 50_000_000;
            tickServer();
            measuredWall += tickTimes[(int) (ticks++ % 100)] = System.nanoTime() - began;
            waitUntilNextTick();
        }
    }

    void waitUntilNextTick() {
        for (long left; (left = nextTick - System.nanoTime()) > 0; ) LockSupport.parkNanos("waiting for tasks", left);
    }

    void tickServer() {
        for (String line; (line = commands.poll()) != null; ) run(line);
        if (paused) return;
        for (var plugin : plugins.values()) plugin.accept("work", 20_000L);
        if (load.length > 0) misbehave(load);
    }

    void misbehave(String[] words) {
        long amount = Long.parseLong(words[3]);
        switch (words[1]) {
            case "hoppers" -> HopperBlockEntity.pushItemsTick(amount);
            case "chunk" -> getChunk();
            default -> plugins.get(words[1]).accept(words[2], amount);
        }
    }

    void getChunk() {
        while (true) LockSupport.parkNanos("waiting for tasks", 100_000);
    }

    /** Has the name that an obfuscated save might have, and logs nothing. */
    void a(long seconds) throws Exception {
        Files.createDirectories(Path.of("world/region"));
        try (RandomAccessFile region = new RandomAccessFile("world/region/r.0.0.mca", "rw")) {
            for (long i = 0; i < seconds * 5; i++) {
                region.write(new byte[4096]);
                Thread.sleep(200);
            }
        }
    }

    void run(String line) {
        String[] words = line.split(" ");
        try {
            switch (words[0]) {
                case "scoreboard" -> say("Unknown scoreboard objective '" + words[words.length - 1] + "'");
                case "list" -> say("There are 0 of a max of 20 players online: ");
                case "tick" -> say(String.format(Locale.ROOT, "The game is running normally%nAverage time per tick: %.1fms (Target: 50.0ms)",
                        Arrays.stream(tickTimes).filter(time -> time > 0).average().orElse(0) / 1e6));
                case "load" -> load = words.length > 1 ? words : new String[0];
                case "once" -> misbehave(words);
                case "pause" -> { paused = true; say("Server empty for 60 seconds, pausing"); }
                case "deaf" -> { deaf = true; say("Deaf. The game is running normally"); }
                case "save" -> { a(Long.parseLong(words[1])); say("Written"); }
                case "keep" -> { for (int i = 0; i < Integer.parseInt(words[1]) * 16; i++) kept.add(new byte[65536]); }
                case "measure" -> {
                    long cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime(), count = Math.max(ticks - measuredTicks, 1);
                    say("Microseconds a tick: " + (cpu - measuredFrom) / count / 1000 + " of CPU, " + measuredWall / count / 1000 + " in all");
                    measuredFrom = cpu; measuredTicks = ticks; measuredWall = 0;
                }
                case "stop" -> { say("Stopping the server"); System.exit(0); }
                default -> say("Unknown or incomplete command. See below for error");
            }
        } catch (Exception e) {
            e.printStackTrace();
        }
    }
}

class HopperBlockEntity {
    static long sum;

    static void pushItemsTick(long rounds) {
        long x = sum;
        for (long i = 0; i < rounds; i++) x = (x ^ x >>> 7) * 6364136223846793005L + i;
        sum = x;
    }
}
