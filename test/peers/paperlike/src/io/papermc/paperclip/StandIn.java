package io.papermc.paperclip;

/** The package of the main class is what tells a launcher that a jar is Paper. */
public final class StandIn {
    public static void main(String[] args) throws Exception {
        new net.minecraft.server.Server().run();
    }
}
