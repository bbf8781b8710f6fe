package peer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.event.instance.InstanceBlockUpdateEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;
import net.minestom.server.world.DimensionType;

/** The land: the regions of a world folder, read and written by Minestom, or generated hills if it has none. */
final class World {
    final InstanceContainer overworld;
    /** A second, flat world, which stands for another server behind a proxy. It is never saved. */
    final InstanceContainer other;
    final Pos spawn;

    private final AnvilLoader levelFile;
    private final Set<Chunk> changed = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("removal") // Only this constructor is in all three releases.
    World(Path folder) throws IOException {
        Path since26 = folder.resolve("dimensions/minecraft/overworld");
        Path dimension = Files.isDirectory(since26) ? since26 : Files.createDirectories(folder);
        Path generatedMark = folder.resolve("generated-hills");
        if (Files.isDirectory(dimension.resolve("region"))) {
            RenamedBlocks.upgrade(dimension.resolve("region"));
        } else {
            Files.write(generatedMark, new byte[0]);
        }
        overworld = MinecraftServer.getInstanceManager().createInstanceContainer(DimensionType.OVERWORLD, new AnvilLoader(dimension));
        levelFile = new AnvilLoader(folder);
        levelFile.loadInstance(overworld);
        if (Files.exists(generatedMark)) overworld.setGenerator(World::hills);
        overworld.eventNode().addListener(InstanceBlockUpdateEvent.class, event -> changed.add(overworld.getChunkAt(event.getBlockPosition())));

        CompoundBinaryTag data = overworld.tagHandler().asCompound().getCompound("Data");
        if (data.size() == 0) {
            data = CompoundBinaryTag.builder().putString("LevelName", "world").putInt("DataVersion", MinecraftServer.DATA_VERSION).build();
            overworld.tagHandler().updateContent(CompoundBinaryTag.builder().put("Data", data).build());
        }
        spawn = ground(data.getInt("SpawnX"), data.getInt("SpawnZ"));
        other = MinecraftServer.getInstanceManager().createInstanceContainer();
        other.setGenerator(unit -> unit.modifier().fillHeight(-64, 0, Block.SANDSTONE));
        save();
    }

    /** Returns the block at a place, and loads its chunk if need be. */
    Block block(Point at) {
        overworld.loadChunk(at).join();
        return overworld.getBlock(at);
    }

    /** Writes level.dat and the chunks in which a block has changed. */
    synchronized void save() {
        levelFile.saveInstance(overworld);
        for (Chunk chunk : changed) {
            changed.remove(chunk);
            overworld.saveChunkToStorage(chunk).join();
        }
    }

    /** Finds where to stand in a column: on the highest solid block that is not part of a tree. */
    private Pos ground(int x, int z) {
        Pos at = new Pos(x + 0.5, 319, z + 0.5);
        for (; at.y() > -64; at = at.sub(0, 1, 0)) {
            Block below = block(at.sub(0, 1, 0));
            if (below.isSolid() && !below.name().matches(".*_(leaves|log)")) break;
        }
        return at;
    }

    /** Generates rolling grassland with a tree in each chunk. */
    private static void hills(GenerationUnit unit) {
        Point corner = unit.absoluteStart();
        unit.modifier().fillHeight(-64, 56, Block.STONE);
        for (int x = corner.blockX(); x < corner.blockX() + 16; x++) {
            for (int z = corner.blockZ(); z < corner.blockZ() + 16; z++) {
                int top = 64 + (int) Math.round(4 * Math.sin(x / 9.0) + 3 * Math.cos(z / 7.0));
                for (int y = 56; y <= top; y++) unit.modifier().setBlock(x, y, z, y < top ? Block.DIRT : Block.GRASS_BLOCK);
                if ((x & 15) != 5 || (z & 15) != 9) continue;
                for (int i = 0; i < 18; i++) unit.modifier().setBlock(x - 1 + i % 3, top + 4 + i / 9, z - 1 + i / 3 % 3, Block.OAK_LEAVES);
                for (int y = top + 1; y <= top + 4; y++) unit.modifier().setBlock(x, y, z, Block.OAK_LOG);
            }
        }
    }
}
