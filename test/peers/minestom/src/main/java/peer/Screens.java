package peer;

import static net.kyori.adventure.text.Component.text;

import java.util.List;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTagTypes;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import net.minestom.server.dialog.*;
import net.minestom.server.entity.Player;
import net.minestom.server.event.book.EditBookEvent;
import net.minestom.server.event.inventory.InventoryPreClickEvent;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.event.player.PlayerCustomClickEvent;
import net.minestom.server.event.player.PlayerEditSignEvent;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.item.component.WrittenBookContent;
import net.minestom.server.network.packet.server.common.ShowDialogPacket;
import net.minestom.server.network.packet.server.play.OpenSignEditorPacket;
import net.minestom.server.network.packet.server.play.TradeListPacket;
import net.minestom.server.recipe.Recipe;
import net.minestom.server.recipe.RecipeBookCategory;
import net.minestom.server.recipe.display.RecipeDisplay;
import net.minestom.server.recipe.display.SlotDisplay;
import net.minestom.server.registry.TagKey;

/** What a plugin would show: a menu that leads to a dialog, trades, recipes, and signs and books to write on. */
final class Screens {
    private static final Inventory MENU = new Inventory(InventoryType.CHEST_1_ROW, text("Shop"));

    static void install() {
        for (int slot = 0; slot < MENU.getSize(); slot++) MENU.setItemStack(slot, ItemStack.of(Material.GLASS_PANE));
        MENU.setItemStack(4, ItemStack.of(Material.CAKE).with(DataComponents.ITEM_NAME, text("Order")).withLore(text("Costs ").append(text("5 coins"))));
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(InventoryPreClickEvent.class, event -> {
            if (event.getInventory() != MENU) return;
            event.setCancelled(true);
            if (event.getSlot() != 4) return;
            event.getPlayer().scheduleNextTick(_ -> {
                event.getPlayer().closeInventory();
                event.getPlayer().sendPacket(new ShowDialogPacket(orderForm()));
            });
        });
        events.addListener(PlayerCustomClickEvent.class, event -> {
            var answer = (CompoundBinaryTag) event.getPayload();
            event.getPlayer().sendMessage(event.getKey() + " " + answer.getFloat("count") + " for " + answer.getString("name"));
            showTrades(event.getPlayer());
        });
        events.addListener(PlayerBlockInteractEvent.class, event -> {
            if (event.getBlock().compare(Block.OAK_SIGN)) event.getPlayer().sendPacket(new OpenSignEditorPacket(event.getBlockPosition(), true));
        });
        events.addListener(PlayerEditSignEvent.class, event -> {
            var lines = ListBinaryTag.builder(BinaryTagTypes.STRING);
            event.getLines().forEach(line -> lines.add(StringBinaryTag.stringBinaryTag(line)));
            var side = CompoundBinaryTag.builder().put("messages", lines.build()).build();
            var sign = CompoundBinaryTag.builder().put(event.isFrontText() ? "front_text" : "back_text", side).build();
            event.getInstance().setBlock(event.getBlockPosition(), event.getBlock().withNbt(sign));
        });
        events.addListener(EditBookEvent.class, event -> {
            List<Component> pages = event.getPages().stream().<Component>map(Component::text).toList();
            var content = new WrittenBookContent(event.getTitle(), event.getPlayer().getUsername(), pages);
            event.getPlayer().setItemInMainHand(ItemStack.of(Material.WRITTEN_BOOK).with(DataComponents.WRITTEN_BOOK_CONTENT, content));
        });
        addRecipes();
    }

    static void openMenu(Player player) {
        player.openInventory(MENU);
    }

    private static Dialog orderForm() {
        var inputs = List.<DialogInput>of(
            new DialogInput.Text("name", 200, text("For whom"), true, "", 16, null),
            new DialogInput.NumberRange("count", 200, text("How many"), "options.generic_value", 1, 9, 1f, 1f));
        var send = new DialogAction.DynamicCustom(Key.key("shop:order"), null);
        var buttons = List.of(
            new DialogActionButton(text("Send"), null, 150, send),
            new DialogActionButton(text("Promote"), null, 150, new DialogAction.DynamicRunCommand("op $(name)")));
        return new Dialog.MultiAction(new DialogMetadata(text("Order form"), null, true, false, DialogAfterAction.CLOSE, List.of(), inputs), buttons, null, 2);
    }

    private static void showTrades(Player player) {
        var window = new Inventory(InventoryType.MERCHANT, text("Baker"));
        player.openInventory(window);
        var trade = new TradeListPacket.Trade(ItemStack.of(Material.EMERALD, 10), ItemStack.of(Material.BREAD, 6), ItemStack.of(Material.WHEAT), false, 2, 12, 1, -3, 0.05f, 4);
        player.sendPacket(new TradeListPacket(window.getWindowId(), List.of(trade), 1, 0, true, true));
    }

    private static void addRecipes() {
        SlotDisplay planks = new SlotDisplay.Tag(TagKey.ofHash("#minecraft:planks"));
        SlotDisplay either = new SlotDisplay.Composite(List.of(item(Material.BONE), item(Material.FLINT)));
        SlotDisplay wand = new SlotDisplay.ItemStack(ItemStack.of(Material.STICK, 2).withCustomName(text("Magic Wand")));
        for (RecipeDisplay display : List.of(
            new RecipeDisplay.CraftingShaped(1, 2, List.of(planks, either), wand, item(Material.CRAFTING_TABLE)),
            new RecipeDisplay.Furnace(item(Material.ROTTEN_FLESH), SlotDisplay.AnyFuel.INSTANCE, item(Material.LEATHER), item(Material.SMOKER), 100, 0),
            new RecipeDisplay.Stonecutter(item(Material.OAK_LOG), item(Material.LEATHER), item(Material.STONECUTTER)))) {
            MinecraftServer.getRecipeManager().addRecipe(new Recipe() {
                @Override public List<RecipeDisplay> createRecipeDisplays() {
                    return List.of(display);
                }

                @Override public RecipeBookCategory recipeBookCategory() {
                    return RecipeBookCategory.CRAFTING_MISC;
                }
            });
        }
    }

    private static SlotDisplay item(Material material) {
        return new SlotDisplay.Item(material);
    }
}
