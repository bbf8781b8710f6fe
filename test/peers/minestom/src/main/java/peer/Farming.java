package peer;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityStatuses;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.metadata.AgeableMobMeta;
import net.minestom.server.entity.metadata.animal.SheepMeta;
import net.minestom.server.entity.metadata.other.FishingHookMeta;
import net.minestom.server.event.player.PlayerEntityInteractEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.event.player.PlayerUseItemOnBlockEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockFace;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.timer.TaskSchedule;

/** Wheat, sheep and fishing. Minestom reads the clicks, places the seeds, and writes the events and the metadata. */
final class Farming {
    private static final Map<Player, Entity> HOOKS = new ConcurrentHashMap<>();
    /** The sheep that has been fed and waits for a mate, or null. */
    private static Entity inLove;

    private Farming() {}

    static void listen() {
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(PlayerUseItemOnBlockEvent.class, Farming::useOnBlock);
        events.addListener(PlayerEntityInteractEvent.class, event -> {
            if (event.getTarget().getEntityMeta() instanceof SheepMeta meta) useOnSheep(event.getPlayer(), event.getTarget(), meta);
        });
        events.addListener(PlayerUseItemEvent.class, event -> {
            if (event.getItemStack().material() == Material.FISHING_ROD) useRod(event.getPlayer());
        });
    }

    private static void useOnBlock(PlayerUseItemOnBlockEvent event) {
        Instance instance = event.getInstance();
        Block block = instance.getBlock(event.getPosition());
        Material item = event.getItemStack().material();
        if (item == Material.WOODEN_HOE && block.compare(Block.DIRT) && event.getBlockFace() != BlockFace.BOTTOM) {
            instance.setBlock(event.getPosition(), Block.FARMLAND);
        } else if (item == Material.BONE_MEAL && block.compare(Block.WHEAT)) {
            instance.setBlock(event.getPosition(), block.withProperty("age", String.valueOf(Math.min(Integer.parseInt(block.getProperty("age")) + 4, 7))));
            event.getPlayer().setItemInMainHand(event.getItemStack().consume(1));
        }
    }

    private static synchronized void useOnSheep(Player player, Entity sheep, SheepMeta meta) {
        ItemStack held = player.getItemInMainHand();
        if (meta.isBaby()) return;
        if (held.material() == Material.SHEARS && !meta.isSheared()) {
            meta.setSheared(true);
            Rules.drop(sheep.getInstance(), sheep.getPosition().add(0, 1, 0), ItemStack.of(Material.WHITE_WOOL), Duration.ofMillis(500));
        } else if (held.material() == Material.WHEAT && sheep != inLove) {
            player.setItemInMainHand(held.consume(1));
            sheep.triggerStatus((byte) EntityStatuses.Animal.SPAWN_LOVE_MODE_PARTICLES);
            if (inLove == null) {
                inLove = sheep;
                return;
            }
            inLove = null;
            LivingEntity lamb = new LivingEntity(EntityType.SHEEP);
            ((AgeableMobMeta) lamb.getEntityMeta()).setBaby(true);
            lamb.setInstance(sheep.getInstance(), sheep.getPosition());
        }
    }

    /** Casts straight into the water that the player looks over. A fish bites a second later, and is caught only while it does. */
    private static void useRod(Player player) {
        Entity out = HOOKS.remove(player);
        if (out != null) {
            if (((FishingHookMeta) out.getEntityMeta()).isCatchable()) {
                Rules.drop(out.getInstance(), player.getPosition().add(0, 1, 0), ItemStack.of(Material.COD), Duration.ofMillis(200));
            }
            out.remove();
            return;
        }
        Pos feet = player.getPosition().withPitch(0);
        for (double distance = 0; distance < 8; distance += 0.5) {
            Pos at = feet.add(feet.direction().mul(distance)).sub(0, 0.2, 0);
            if (!player.getInstance().getBlock(at).compare(Block.WATER)) continue;
            Entity hook = new Entity(EntityType.FISHING_BOBBER);
            FishingHookMeta meta = (FishingHookMeta) hook.getEntityMeta();
            meta.setOwnerEntity(player);
            hook.setNoGravity(true);
            hook.setInstance(player.getInstance(), at);
            hook.scheduler().buildTask(() -> meta.setCatchable(true)).delay(TaskSchedule.tick(20)).schedule();
            HOOKS.put(player, hook);
            return;
        }
    }
}
