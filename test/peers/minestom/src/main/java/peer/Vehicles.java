package peer;

import static peer.Server.LOG;

import java.time.Duration;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.EquipmentSlot;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.metadata.animal.AbstractHorseMeta;
import net.minestom.server.event.entity.EntityAttackEvent;
import net.minestom.server.event.player.PlayerEntityInteractEvent;
import net.minestom.server.event.player.PlayerTickEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/** Oak boats and saddled horses. Minestom itself reads a rider's packets and moves the vehicle. */
final class Vehicles {
    private Vehicles() {}

    static void listen() {
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(PlayerUseItemEvent.class, event -> {
            if (event.getItemStack().material() == Material.OAK_BOAT) launch(event.getPlayer());
        });
        events.addListener(PlayerEntityInteractEvent.class, event -> {
            EntityType type = event.getTarget().getEntityType();
            if (type == EntityType.OAK_BOAT || type == EntityType.HORSE) event.getTarget().addPassenger(event.getPlayer());
        });
        events.addListener(EntityAttackEvent.class, event -> {
            Entity boat = event.getTarget();
            if (boat.getEntityType() != EntityType.OAK_BOAT) return;
            Rules.drop(boat.getInstance(), boat.getPosition().add(0, 0.5, 0), ItemStack.of(Material.OAK_BOAT), Duration.ofMillis(500)).setNoGravity(true);
            boat.remove();
        });
        events.addListener(PlayerTickEvent.class, event -> tickRider(event.getPlayer()));
    }

    static void summonHorse(Instance instance, Pos at) {
        LivingEntity horse = new LivingEntity(EntityType.HORSE);
        ((AbstractHorseMeta) horse.getEntityMeta()).setTamed(true);
        horse.setEquipment(EquipmentSlot.SADDLE, ItemStack.of(Material.SADDLE));
        horse.getAttribute(Attribute.MOVEMENT_SPEED).setBaseValue(0.3);
        horse.setNoGravity(true);
        horse.setInstance(instance, at);
    }

    private static void launch(Player player) {
        Pos eye = player.getPosition().add(0, player.getEyeHeight(), 0);
        for (double distance = 0; distance < 4.5; distance += 0.02) {
            Pos at = eye.add(eye.direction().mul(distance));
            if (!player.getInstance().getBlock(at).compare(Block.WATER) || at.y() - at.blockY() > 8.0 / 9) continue;
            Entity boat = new Entity(EntityType.OAK_BOAT);
            boat.setNoGravity(true);
            boat.setInstance(player.getInstance(), at.withPitch(0));
            player.setItemInMainHand(ItemStack.AIR);
            return;
        }
    }

    private static void tickRider(Player player) {
        Entity vehicle = player.getVehicle();
        if (vehicle == null) return;
        Block hit = Rules.blockIn(vehicle, vehicle.getPosition());
        if (hit != null) LOG.warn("The vehicle of {} moved wrongly! It entered {} at {}", player.getUsername(), hit.state(), vehicle.getPosition());
        if (player.isSneaking()) {
            vehicle.removePassenger(player);
            player.teleport(vehicle.getPosition().add(0, vehicle.getBoundingBox().height(), 0));
        }
    }
}
