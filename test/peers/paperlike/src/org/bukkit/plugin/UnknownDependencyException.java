package org.bukkit.plugin;

import java.util.List;

/** Its name and its message are what a log shows of Paper's. */
public final class UnknownDependencyException extends RuntimeException {
    public UnknownDependencyException(List<String> missing, String plugin) {
        super("Unknown/missing dependency plugins: " + missing + ". Please download and install these plugins to run '" + plugin + "'.");
    }
}
