package peer;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.PlayerTickEvent;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.world.DimensionType;

/** A flat nether with one portal, which leads back to the one that was last taken. Minestom makes the change of dimension. */
final class Portals {
    private static final int DELAY_TICKS = 20;
    private static final Pos ARRIVAL = new Pos(8.5, 40, 8.5);

    private final World world;
    private final InstanceContainer nether = MinecraftServer.getInstanceManager().createInstanceContainer(DimensionType.THE_NETHER);
    /** How long each player has stood in a portal. As in the game, one who has just arrived must step out first. */
    private final Map<Player, Integer> ticksInside = new ConcurrentHashMap<>();
    private volatile Pos entrance;

    Portals(World world) {
        this.world = world;
        nether.setGenerator(unit -> {
            unit.modifier().fillHeight(0, ARRIVAL.blockY(), Block.NETHERRACK);
            if (unit.absoluteStart().sameChunk(ARRIVAL)) unit.modifier().fill(ARRIVAL.asBlockVec(), ARRIVAL.asBlockVec().add(2, 3, 1), Block.NETHER_PORTAL);
        });
    }

    void listen() {
        MinecraftServer.getGlobalEventHandler().addListener(PlayerTickEvent.class, event -> tick(event.getPlayer()));
    }

    private void tick(Player player) {
        if (player.getInstance() == null || !player.getInstance().isChunkLoaded(player.getPosition())) return;
        if (!player.getInstance().getBlock(player.getPosition()).compare(Block.NETHER_PORTAL)) {
            ticksInside.remove(player);
            return;
        }
        if (ticksInside.merge(player, 1, Integer::sum) != DELAY_TICKS) return;
        if (player.getInstance() == nether) {
            player.setInstance(world.overworld, entrance);
        } else {
            entrance = player.getPosition();
            player.setInstance(nether, ARRIVAL);
        }
    }
}
