package org.example.PLUGIN;

import java.net.*;
import java.util.function.BiConsumer;

/** Every plugin is this class in a package of its own. */
public class Task implements BiConsumer<String, Long> {
    static long sum;
    static volatile Object garbage;

    public void accept(String how, Long amount) {
        try {
            switch (how) {
                case "work" -> work(amount);
                case "spin" -> { for (long end = System.nanoTime() + amount * 1_000_000; System.nanoTime() < end; ) work(10_000); }
                case "allocate" -> { for (long i = 0; i < amount; i++) garbage = new byte[1024]; }
                case "sleep" -> Thread.sleep(amount);
                case "poll" -> { while (true) Thread.sleep(amount); }
                case "socket" -> {
                    try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
                        socket.setSoTimeout(amount.intValue());
                        socket.receive(new DatagramPacket(new byte[1], 1));
                    }
                }
            }
        } catch (Exception timedOut) {
            // That ends the wait.
        }
    }

    static void work(long rounds) {
        long x = sum;
        for (long i = 0; i < rounds; i++) x = (x ^ x >>> 7) * 6364136223846793005L + i;
        sum = x;
    }
}
