package org.bukkit.plugin.java;

/** What a plugin's main class extends. It shares only its name and its two hooks with Bukkit's. */
public abstract class JavaPlugin {
    public net.minecraft.server.Plugins.Entry entry;
    public net.minecraft.server.Server server;

    public void onLoad() throws Exception {}

    public void onEnable() throws Exception {}
}
