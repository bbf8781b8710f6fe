package peer;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import net.minecrell.terminalconsole.SimpleTerminalConsole;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;

/** Reads lines through JLine, as Paper does, and queues them for the next tick. */
final class Console extends SimpleTerminalConsole {
    private record Line(String text, boolean beforeWorld) {}

    private final Server server;
    private final Queue<Line> lines = new ConcurrentLinkedQueue<>();
    private volatile boolean worldLoaded;

    Console(Server server) {
        this.server = server;
    }

    /** Says that the world has loaded. Paper fails every line that it read before then. */
    void open() {
        worldLoaded = true;
    }

    void drainTo(Consumer<String> run) {
        for (Line line; (line = lines.poll()) != null; ) {
            if (line.beforeWorld) {
                Server.LOG.error("Command exception: /{}", line.text, new NullPointerException("the command's source has no level"));
                Server.LOG.info("An unexpected error occurred trying to execute that command");
            } else {
                run.accept(line.text);
            }
        }
    }

    @Override
    protected LineReader buildReader(LineReaderBuilder builder) {
        return super.buildReader(builder.appName("Paper").option(LineReader.Option.COMPLETE_IN_WORD, true));
    }

    @Override
    protected boolean isRunning() {
        return server.isRunning();
    }

    @Override
    protected void runCommand(String command) {
        lines.add(new Line(command, !worldLoaded));
    }

    @Override
    protected void shutdown() {
        server.stop();
    }
}
