package peer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import net.minestom.server.Auth;
import org.yaml.snakeyaml.Yaml;

/** Reads server.properties, and the files in which Paper keeps its proxy settings. */
final class Settings {
    private final Properties properties = new Properties();

    Settings() throws IOException {
        try (var reader = Files.newBufferedReader(Path.of("server.properties"))) {
            properties.load(reader);
        }
    }

    String text(String key, String fallback) {
        return properties.getProperty(key, fallback);
    }

    int number(String key, int fallback) {
        return Integer.parseInt(text(key, String.valueOf(fallback)));
    }

    /** Chooses one of Minestom's own ways to admit players. Call it before Minestom reads its system properties. */
    Auth auth() throws IOException {
        if (Boolean.TRUE.equals(yaml("config/paper-global.yml", "proxies", "velocity", "enabled"))) {
            return new Auth.Velocity((String) yaml("config/paper-global.yml", "proxies", "velocity", "secret"));
        }
        if (Boolean.TRUE.equals(yaml("spigot.yml", "settings", "bungeecord"))) {
            return yaml("plugins/BungeeGuard/config.yml", "allowed-tokens") instanceof List<?> tokens
                ? new Auth.Bungee(Set.copyOf(tokens.stream().map(String::valueOf).toList()))
                : new Auth.Bungee();
        }
        if (!text("online-mode", "false").equals("true")) {
            return new Auth.Offline();
        }
        String sessions = System.getProperty("minecraft.api.session.host");
        if (sessions == null) {
            throw new IOException("online mode needs -Dminecraft.api.session.host, since a test must not reach Mojang");
        }
        System.setProperty("minestom.auth.url", sessions + "/session/minecraft/hasJoined");
        return new Auth.Online();
    }

    /** Returns the value under the keys, or null. */
    private static Object yaml(String file, String... keys) throws IOException {
        Object value = Files.exists(Path.of(file)) ? new Yaml().load(Files.readString(Path.of(file))) : null;
        for (String key : keys) {
            value = value instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return value;
    }
}
