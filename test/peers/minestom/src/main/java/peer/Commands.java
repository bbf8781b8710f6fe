package peer;

import static java.util.stream.Collectors.joining;
import static peer.Server.LOG;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.TagStringIO;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.gson.GsonComponentSerializer;
import net.minestom.server.command.builder.arguments.minecraft.ArgumentBlockState;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;

/** The console's commands: the few of the game's that the tests need, with its replies. */
final class Commands {
    /** A command's work. The groups of its pattern are its arguments. */
    interface Handler {
        void run(Matcher arguments) throws IOException, InterruptedException;
    }

    /** A command's failure, in the words of its reply. */
    private static final class Failure extends RuntimeException {
        Failure(String reply) {
            super(reply);
        }
    }

    private static final String XYZ = "(-?[\\d.]+ -?[\\d.]+ -?[\\d.]+)";

    private final Map<Pattern, Handler> handlers = new LinkedHashMap<>();
    private final World world;
    private final Players players;
    private boolean saving = true;

    Commands(Server server, World world, Players players, Rules rules) {
        this.world = world;
        this.players = players;
        add("stop", _ -> {
            LOG.info("Stopping the server");
            server.stop();
        });
        add("scoreboard players get \\S+ (\\S+)", a -> LOG.info("Unknown scoreboard objective '{}'", a.group(1)));
        addSaving();
        addChat();
        addBlocks(rules);
        addEntities();
        LateReplies.addTo(this);
    }

    void add(String pattern, Handler handler) {
        handlers.put(Pattern.compile(pattern), handler);
    }

    void run(String line) {
        String command = line.replaceFirst("^/?(minecraft:)?", "");
        for (var entry : handlers.entrySet()) {
            Matcher arguments = entry.getKey().matcher(command);
            if (!arguments.matches()) continue;
            try {
                entry.getValue().run(arguments);
            } catch (Failure failure) {
                LOG.info(failure.getMessage());
            } catch (IOException | InterruptedException | RuntimeException failure) {
                LOG.error("Command exception: /{}", line, failure);
            }
            return;
        }
        LOG.info("Unknown or incomplete command. See below for error\n{}<--[HERE]", line);
    }

    private void addSaving() {
        add("save-off", _ -> {
            LOG.info(saving ? "Automatic saving is now disabled" : "Saving is already turned off");
            saving = false;
        });
        add("save-on", _ -> {
            LOG.info(saving ? "Saving is already turned on" : "Automatic saving is now enabled");
            saving = true;
        });
        add("save-all( flush)?", _ -> {
            LOG.info("Saving the game (this may take a moment!)");
            world.save();
            LOG.info("Saved the game");
        });
    }

    private void addChat() {
        add("say (.+)", a -> {
            LOG.info("[Not Secure] [Server] {}", a.group(1));
            Component line = Component.translatable("chat.type.announcement", Component.text("Server"), Component.text(a.group(1)));
            players.online().forEach(player -> player.sendMessage(line));
        });
        add("tellraw (\\S+) (.+)", a -> players.online().stream()
            .filter(player -> a.group(1).equals("@a") || a.group(1).equals(player.getUsername()))
            .forEach(player -> player.sendMessage(GsonComponentSerializer.gson().deserialize(a.group(2)))));
        add("list( uuids)?", a -> LOG.info("There are {} of a max of {} players online: {}", players.online().size(), players.max,
            players.online().stream().map(p -> p.getUsername() + (a.group(1) == null ? "" : " (" + p.getUuid() + ")")).collect(joining(", "))));
    }

    private void addBlocks(Rules rules) {
        add("setblock " + XYZ + " (\\S+)", a -> {
            BlockVec at = position(a.group(1)).asBlockVec();
            world.overworld.setBlock(at, ArgumentBlockState.staticParse(a.group(2)));
            LOG.info("Changed the block at {}, {}, {}", at.blockX(), at.blockY(), at.blockZ());
        });
        add("fill " + XYZ + " " + XYZ + " (\\S+)", a -> {
            BlockVec low = position(a.group(1)).asBlockVec(), high = position(a.group(2)).asBlockVec();
            for (int x = low.blockX(); x <= high.blockX(); x++)
                for (int y = low.blockY(); y <= high.blockY(); y++)
                    for (int z = low.blockZ(); z <= high.blockZ(); z++) world.overworld.setBlock(x, y, z, ArgumentBlockState.staticParse(a.group(3)));
            LOG.info("Successfully filled the blocks");
        });
        add("summon-saddled " + XYZ, a -> {
            Vehicles.summonHorse(world.overworld, position(a.group(1)));
            LOG.info("Summoned new Horse");
        });
        // As in the game, only the properties that are given have to match.
        add("execute if block " + XYZ + " (\\S+)", a -> {
            Block found = world.block(position(a.group(1))), wanted = ArgumentBlockState.staticParse(a.group(2));
            boolean same = found.compare(wanted) && wanted.properties().entrySet().stream().allMatch(property ->
                !a.group(2).matches(".*[\\[,]" + property.getKey() + "=.*") || property.getValue().equals(found.getProperty(property.getKey())));
            LOG.info(same ? "Test passed" : "Test failed");
        });
        add("data get block " + XYZ + "(?: (\\w+))?", a -> {
            BlockVec at = position(a.group(1)).asBlockVec();
            Block block = world.block(at);
            CompoundBinaryTag data = block.nbtOrEmpty();
            if (block.compare(Block.CHEST)) data = data.put("Items", Data.items(rules.chest(at)));
            if (data.size() == 0) throw new Failure("The target block is not a block entity");
            LOG.info("{}, {}, {} has the following block data: {}", at.blockX(), at.blockY(), at.blockZ(), select(data, a.group(2)));
        });
        // The game has no such command. It tells a test which block is there, and not only whether one is.
        add("getblock " + XYZ, a -> LOG.info(world.block(position(a.group(1))).state()));
    }

    private void addEntities() {
        add("tp (\\S+) " + XYZ, a -> {
            Pos to = position(a.group(2));
            entity(a.group(1)).teleport(to);
            LOG.info("Teleported {} to {}, {}, {}", a.group(1), to.x(), to.y(), to.z());
        });
        // Components follow the item as one compound, in the form in which they are saved.
        add("give (\\S+) ([\\w:]+)(\\{.*})?(?: (\\d+))?", a -> {
            int count = a.group(4) == null ? 1 : Integer.parseInt(a.group(4));
            CompoundBinaryTag components = TagStringIO.tagStringIO().asCompound(a.group(3) == null ? "{}" : a.group(3));
            ItemStack stack = ItemStack.fromItemNBT(CompoundBinaryTag.builder().putString("id", a.group(2)).putInt("count", count).put("components", components).build());
            ((Player) entity(a.group(1))).getInventory().addItemStack(stack);
            LOG.info("Gave {} [{}] to {}", count, a.group(2), a.group(1));
        });
        add("give-samples (\\S+) (\\d+)", a -> ItemSamples.give((Player) entity(a.group(1)), Integer.parseInt(a.group(2))));
        add("summon (\\S+) " + XYZ, a -> {
            new EntityCreature(EntityType.fromKey(a.group(1))).setInstance(world.overworld, position(a.group(2)));
            LOG.info("Summoned new {}", a.group(1));
        });
        add("kill (\\S+)", a -> {
            entity(a.group(1)).kill();
            LOG.info("Killed {}", a.group(1));
        });
        add("data get entity (\\S+)(?: (\\w+))?", a ->
            LOG.info("{} has the following entity data: {}", a.group(1), select(Data.of(entity(a.group(1))), a.group(2))));
    }

    /** Finds a player by name or UUID, or a living mob by a selector such as @n[type=cow]. */
    private LivingEntity entity(String selector) {
        for (Player player : players.online()) {
            if (selector.equalsIgnoreCase(player.getUsername()) || selector.equals(player.getUuid().toString())) return player;
        }
        for (var entity : world.overworld.getEntities()) {
            if (entity instanceof LivingEntity mob && !mob.isDead() && selector.equals("@n[type=" + mob.getEntityType().key().value() + "]")) return mob;
        }
        throw new Failure("No entity was found");
    }

    private static String select(CompoundBinaryTag data, String key) {
        BinaryTag found = key == null ? data : data.get(key);
        if (found == null) throw new Failure("Found no elements matching " + key);
        return Data.print(found);
    }

    private static Pos position(String text) {
        String[] numbers = text.split(" ");
        return new Pos(Double.parseDouble(numbers[0]), Double.parseDouble(numbers[1]), Double.parseDouble(numbers[2]));
    }
}
