package peer;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.BinaryTagTypes;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.DoubleBinaryTag;
import net.kyori.adventure.nbt.FloatBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.TagStringIO;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.inventory.AbstractInventory;

/** What "data get" shows: Minestom's state under the game's keys, and in its notation. */
final class Data {
    static CompoundBinaryTag of(LivingEntity entity) {
        Pos at = entity.getPosition();
        var data = CompoundBinaryTag.builder()
            .put("Pos", ListBinaryTag.builder(BinaryTagTypes.DOUBLE)
                .add(DoubleBinaryTag.doubleBinaryTag(at.x())).add(DoubleBinaryTag.doubleBinaryTag(at.y())).add(DoubleBinaryTag.doubleBinaryTag(at.z())).build())
            .put("Rotation", ListBinaryTag.builder(BinaryTagTypes.FLOAT)
                .add(FloatBinaryTag.floatBinaryTag(at.yaw())).add(FloatBinaryTag.floatBinaryTag(at.pitch())).build())
            .putFloat("Health", entity.getHealth());
        if (entity instanceof Player player) {
            data.putString("Dimension", "minecraft:overworld").putInt("foodLevel", player.getFood()).putInt("XpLevel", player.getLevel())
                .putInt("playerGameType", player.getGameMode().ordinal()).putInt("SelectedItemSlot", player.getHeldSlot())
                .put("Inventory", items(player.getInventory())).put("EnderItems", ListBinaryTag.empty());
        }
        return data.build();
    }

    static ListBinaryTag items(AbstractInventory inventory) {
        var items = ListBinaryTag.builder(BinaryTagTypes.COMPOUND);
        for (int slot = 0; slot < inventory.getInnerSize(); slot++) {
            if (!inventory.getItemStack(slot).isAir()) items.add(inventory.getItemStack(slot).toItemNBT().putByte("Slot", (byte) slot));
        }
        return items.build();
    }

    static String print(BinaryTag tag) {
        return switch (tag) {
            case ListBinaryTag list -> list.stream().map(Data::print).collect(joining(", ", "[", "]"));
            case CompoundBinaryTag compound -> compound.keySet().stream().sorted()
                .map(key -> (key.matches("[\\w.+-]+") ? key : '"' + key + '"') + ": " + print(compound.get(key))).collect(joining(", ", "{", "}"));
            default -> {
                try {
                    yield TagStringIO.tagStringIO().asString(tag);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }
}
