package plugin.p00000000;

import java.nio.file.Files;
import java.nio.file.Path;

/** Every test plugin. Its jar gives it a package of its own, and its plugin.yml the steps that it takes. */
public final class Main extends org.bukkit.plugin.java.JavaPlugin {
    @Override
    public void onEnable() throws Exception {
        for (String step : entry.value("steps").split(";")) {
            String[] words = step.trim().split(" ", 3);
            switch (words[0]) {
                case "" -> {}
                case "throw" -> throw new IllegalStateException("it was told to fail");
                case "disable" -> server.plugins.disable(entry);
                case "crash" -> server.crashes = true;
                case "halt" -> Runtime.getRuntime().halt(1);
                case "join" -> server.waiting.add("join " + words[1]);
                case "then" -> server.waiting.add(step.trim().substring("then ".length()));
                case "with" -> {
                    if (!server.plugins.has(words[1])) return;
                }
                case "without" -> {
                    if (server.plugins.has(words[1])) return;
                }
                case "on" -> {
                    if (!server.release.equals(words[1])) return;
                }
                case "await" -> {
                    while (!Files.exists(Path.of(words[1]))) Thread.sleep(20);
                }
                case "write" -> {
                    Path file = Path.of(words[1]).toAbsolutePath();
                    Files.createDirectories(file.getParent());
                    Files.writeString(file, words[2]);
                }
                default -> throw new IllegalArgumentException(step);
            }
        }
    }
}
