package net.minecraft.server;

import java.io.File;
import java.io.FileNotFoundException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.jar.JarFile;
import org.bukkit.plugin.UnknownDependencyException;
import org.bukkit.plugin.java.JavaPlugin;

/** Loads the jars in plugins/, each after those that it depends on, with a class loader of its own. */
public final class Plugins {
    /** A jar and its plugin.yml, of which only "key: value" and "key: [a, b]" are read. */
    public static final class Entry {
        File jar;
        final Map<String, String> values = new HashMap<>();
        JavaPlugin plugin;
        boolean visited, enabled;

        public String value(String key) {
            return values.getOrDefault(key, "");
        }

        List<String> list(String key) {
            List<String> names = new ArrayList<>();
            for (String name : value(key).split("[\\[\\], ]+")) if (!name.isEmpty()) names.add(name);
            return names;
        }

        String line(String verb) {
            return "[" + value("name") + "] " + verb + " " + title();
        }

        String title() {
            return value("name") + " v" + value("version");
        }
    }

    private final Server server;
    private final Map<String, Entry> found = new LinkedHashMap<>();
    private final List<Entry> loaded = new ArrayList<>();

    Plugins(Server server) {
        this.server = server;
    }

    public boolean has(String name) {
        return found.containsKey(name);
    }

    void load() {
        server.log.info("[PluginInitializerManager] Initializing plugins...");
        File folder = new File("plugins");
        folder.mkdirs();
        File[] jars = folder.listFiles();
        Arrays.sort(jars);
        for (File jar : jars) if (jar.getName().endsWith(".jar")) read(jar);
        server.log.info("[PluginInitializerManager] Initialized " + found.size() + (found.size() == 1 ? " plugin" : " plugins"));
        for (Entry entry : found.values()) load(entry);
    }

    private void read(File file) {
        Entry entry = new Entry();
        entry.jar = file;
        try (JarFile jar = new JarFile(file)) {
            if (jar.getEntry("plugin.yml") == null) throw new FileNotFoundException("Jar does not contain plugin.yml");
            for (String line : new String(jar.getInputStream(jar.getEntry("plugin.yml")).readAllBytes()).split("\n")) {
                String[] pair = line.split(": ", 2);
                if (pair.length == 2) entry.values.put(pair[0], pair[1].replace("\"", "").replace("'", "").trim());
            }
        } catch (Exception e) {
            server.log.error("[DirectoryProviderSource] Error loading plugin: File '" + file + "' failed to load!", e);
            return;
        }
        Entry twin = found.put(entry.value("name"), entry);
        if (twin != null) {
            server.log.write("ERROR", "[ModernPluginLoadingStrategy] Ambiguous plugin name '" + entry.value("name") + "' for files '" + file + "' and '" + twin.jar + "' in 'plugins'");
        }
    }

    private void load(Entry entry) {
        if (entry.visited) return;
        entry.visited = true;
        List<String> missing = new ArrayList<>();
        for (String name : entry.list("depend")) if (has(name)) load(found.get(name)); else missing.add(name);
        for (String name : entry.list("softdepend")) if (has(name)) load(found.get(name));
        if (!missing.isEmpty()) {
            server.log.error("[ModernPluginLoadingStrategy] Could not load '" + entry.jar + "' in 'plugins'", new UnknownDependencyException(missing, entry.value("name")));
            return;
        }
        try {
            String api = entry.value("api-version");
            if (!api.isEmpty() && Runtime.Version.parse(api + ".1").compareTo(Runtime.Version.parse(server.release + ".999")) > 0) {
                throw new IllegalArgumentException("Unsupported API version " + api);
            }
            ClassLoader loader = new URLClassLoader(entry.jar.getName(), new URL[] {entry.jar.toURI().toURL()}, getClass().getClassLoader());
            entry.plugin = (JavaPlugin) loader.loadClass(entry.value("main")).getConstructor().newInstance();
            entry.plugin.entry = entry;
            entry.plugin.server = server;
            server.log.info(entry.line("Loading server plugin"));
            entry.plugin.onLoad();
            loaded.add(entry);
        } catch (Throwable e) {
            server.log.error("[ModernPluginLoadingStrategy] Could not load plugin '" + entry.jar.getName() + "' in folder 'plugins'", e);
        }
    }

    void enable() {
        for (Entry entry : loaded) {
            server.log.info(entry.line("Enabling"));
            entry.enabled = true;
            try {
                entry.plugin.onEnable();
            } catch (Throwable e) {
                server.log.error("Error occurred while enabling " + entry.title() + " (Is it up to date?)", e);
                disable(entry);
            }
        }
    }

    public void disable(Entry entry) {
        if (entry.enabled) server.log.info(entry.line("Disabling"));
        entry.enabled = false;
    }

    void disableAll() {
        for (Entry entry : loaded.reversed()) disable(entry);
    }
}
