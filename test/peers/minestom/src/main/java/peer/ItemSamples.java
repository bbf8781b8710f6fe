package peer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.kyori.adventure.nbt.TagStringIO;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponent;
import net.minestom.server.entity.Player;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/**
 * Items with many kinds of component, as Minestom encodes them. Components carry no
 * length, so a client that misreads one cannot find the slots after it.
 */
final class ItemSamples {
    private static final int PER_PAGE = 35, VALUES_OF_EACH_KIND = 4;

    /** These have content that no item has by default. */
    private static final List<String> FILLED = List.of(
        "lore:[{text:'one'},{text:'two',bold:true}]",
        "custom_data:{a:[1,2],b:{c:'d'}}",
        "custom_model_data:{floats:[1.5f],flags:[true],strings:['a'],colors:[255]}",
        "stored_enchantments:{mending:1,unbreaking:3}",
        "unbreakable:{}",
        "dyed_color:255",
        "map_id:7",
        "base_color:red",
        "enchantment_glint_override:true",
        "note_block_sound:'minecraft:block.bell.use'",
        "block_state:{facing:north}",
        "can_break:{blocks:['minecraft:stone','minecraft:dirt']}",
        "can_place_on:{blocks:'#minecraft:logs',state:{axis:y}}",
        "trim:{material:'minecraft:gold',pattern:'minecraft:coast'}",
        "potion_contents:{potion:healing,custom_color:5,custom_name:x,custom_effects:[{id:speed,amplifier:1b,duration:100}]}",
        "suspicious_stew_effects:[{id:speed,duration:100}]",
        "writable_book_content:{pages:[{raw:'page'}]}",
        "written_book_content:{title:{raw:'T'},author:A,pages:[{raw:'page'}]}",
        "fireworks:{flight_duration:2b,explosions:[{shape:star,colors:[255],has_trail:true}]}",
        "firework_explosion:{shape:burst,fade_colors:[1,2]}",
        "lodestone_tracker:{target:{dimension:'minecraft:overworld',pos:[I;1,2,3]}}",
        "banner_patterns:[{pattern:'minecraft:creeper',color:red}]",
        "profile:{name:Alex,id:[I;1,2,3,4],properties:[{name:textures,value:e30}]}",
        "bundle_contents:[{id:stone,count:3},{id:bow,count:1,components:{damage:4}}]",
        "charged_projectiles:[{id:arrow,count:1}]",
        "container:[{id:stone,count:3},{id:bundle,count:1,components:{bundle_contents:[{id:dirt,count:1}]}}]",
        "entity_data:{id:'minecraft:cow',Age:1}",
        "block_entity_data:{id:'minecraft:chest',Lock:a}",
        "bees:[{entity_data:{id:'minecraft:bee'},ticks_in_hive:1,min_ticks_in_hive:2}]",
        "tooltip_display:{hidden_components:['minecraft:lore']}");

    /**
     * Minestom encodes these unlike the game, by protocol, so they are left out. The game's source for
     * 26.1.2 decides for 775, and ViaVersion for 774 and 776.
     */
    private static final Map<Integer, List<String>> MISENCODED = Map.of(
        774, List.of("bees", "damage_type", "chicken/variant"),
        775, List.of("bees", "container", "jukebox_playable", "provides_banner_patterns"),
        776, List.of("container", "jukebox_playable"));

    /** Fills the player's inventory with one page of samples, and as many diamonds as the page's number in the last slot. */
    static void give(Player player, int page) throws IOException {
        List<ItemStack> all = all();
        player.getInventory().clear();
        for (int slot = 0, i = (page - 1) * PER_PAGE; slot < PER_PAGE && i < all.size(); slot++, i++) {
            player.getInventory().setItemStack(slot, all.get(i));
        }
        player.getInventory().setItemStack(PER_PAGE, ItemStack.of(Material.DIAMOND, page));
        player.getInventory().update();
        Server.LOG.info("Gave page {} of {}, from {} samples", page, Math.ceilDiv(all.size(), PER_PAGE), all.size());
    }

    private static List<ItemStack> all() throws IOException {
        List<ItemStack> samples = new ArrayList<>();
        for (String component : FILLED) {
            if (isMisencoded(component.substring(0, component.indexOf(':')))) continue;
            samples.add(ItemStack.fromItemNBT(TagStringIO.tagStringIO().asCompound("{id:stick,count:1,components:{" + component + "}}")));
        }
        DataComponent.values().stream().sorted(Comparator.comparingInt(DataComponent::id)).forEach(kind -> addDefaults(kind, samples));
        return samples;
    }

    private static boolean isMisencoded(String component) {
        return MISENCODED.get(MinecraftServer.PROTOCOL_VERSION).contains(component);
    }

    /** Puts values that real items have by default on a stick, where they have to be sent. */
    private static <T> void addDefaults(DataComponent<T> kind, List<ItemStack> samples) {
        if (!kind.isSynced() || isMisencoded(kind.key().value())) return;
        Material.values().stream().sorted(Comparator.comparingInt(Material::id).reversed())
            .map(material -> material.prototype().get(kind)).filter(Objects::nonNull).distinct().limit(VALUES_OF_EACH_KIND)
            .forEach(value -> samples.add(ItemStack.of(Material.STICK).with(kind, value)));
    }
}
