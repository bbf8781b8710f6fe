package peer;

import static peer.Server.LOG;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.collision.BoundingBox;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.damage.Damage;
import net.minestom.server.event.entity.EntityAttackEvent;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.item.PickupItemEvent;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.event.player.PlayerMoveEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/** The little gameplay that the tests need, since Minestom has none: drops, chests, blows, and a check of each move. */
final class Rules {
    private static final float BLOW = 4;

    private final World world;
    /** A chest begins with what the world holds. Changes last until the server stops. */
    private final Map<BlockVec, Inventory> chests = new ConcurrentHashMap<>();

    Rules(World world) {
        this.world = world;
        Vehicles.listen();
        Farming.listen();
        new Portals(world).listen();
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(PlayerMoveEvent.class, Rules::checkMove);
        events.addListener(PlayerBlockBreakEvent.class, event -> {
            Block block = event.getBlock();
            Material drop = block.compare(Block.GRASS_BLOCK) ? Material.DIRT : Material.fromKey(block.key());
            if (drop != null && block.isSolid()) {
                drop(event.getInstance(), event.getBlockPosition().asVec().add(0.5, 0.25, 0.5), ItemStack.of(drop), Duration.ofMillis(500));
            }
        });
        events.addListener(ItemDropEvent.class, event -> {
            Pos at = event.getPlayer().getPosition();
            drop(event.getInstance(), at.add(0, 1.3, 0), event.getItemStack(), Duration.ofSeconds(2)).setVelocity(at.direction().mul(6));
        });
        events.addListener(PickupItemEvent.class, event ->
            event.setCancelled(!(event.getLivingEntity() instanceof Player player && player.getInventory().addItemStack(event.getItemStack()))));
        world.overworld.eventNode().addListener(PlayerBlockInteractEvent.class, event -> {
            if (!event.getBlock().compare(Block.CHEST) || event.getPlayer().isSneaking()) return;
            event.setBlockingItemUse(true);
            event.getPlayer().openInventory(chest(event.getBlockPosition()));
        });
        events.addListener(EntityAttackEvent.class, event -> {
            if (event.getTarget() instanceof LivingEntity target) target.damage(Damage.fromEntity(event.getEntity(), BLOW));
        });
    }

    Inventory chest(BlockVec at) {
        return chests.computeIfAbsent(at, _ -> {
            Inventory chest = new Inventory(InventoryType.CHEST_3_ROW, Component.translatable("container.chest"));
            for (var saved : world.block(at).nbtOrEmpty().getList("Items")) {
                if (saved instanceof CompoundBinaryTag item) chest.setItemStack(item.getByte("Slot"), ItemStack.fromItemNBT(item));
            }
            return chest;
        });
    }

    static ItemEntity drop(Instance instance, Point at, ItemStack stack, Duration pickupDelay) {
        ItemEntity item = new ItemEntity(stack);
        item.setPickupDelay(pickupDelay);
        item.setInstance(instance, at);
        return item;
    }

    /** Warns in the game's words of a move into a block, by Minestom's collision shapes. */
    private static void checkMove(PlayerMoveEvent event) {
        Player player = event.getPlayer();
        Block hit = blockIn(player, event.getNewPosition());
        if (hit != null && blockIn(player, player.getPosition()) == null) {
            LOG.warn("{} moved wrongly! It entered {} at {}", player.getUsername(), hit.state(), event.getNewPosition());
        }
    }

    static Block blockIn(Entity entity, Pos feet) {
        final double margin = 1e-3;
        BoundingBox body = entity.getBoundingBox().contract(2 * margin, 2 * margin, 2 * margin);
        for (int i = 0; i < 3 * 4 * 3; i++) {
            Vec cell = new Vec(feet.blockX() - 1 + i % 3, feet.blockY() - 1 + i / 9, feet.blockZ() - 1 + i / 3 % 3);
            if (!entity.getInstance().isChunkLoaded(cell)) continue;
            Block block = entity.getInstance().getBlock(cell);
            if (block.registry().collisionShape().intersectBox(feet.add(0, margin, 0).sub(cell), body)) return block;
        }
        return null;
    }
}
