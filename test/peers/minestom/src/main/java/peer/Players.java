package peer;

import static peer.Server.LOG;

import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.event.player.PlayerCommandEvent;
import net.minestom.server.event.player.PlayerDisconnectEvent;
import net.minestom.server.event.player.PlayerPacketEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.network.packet.client.play.ClientStatusPacket;

/** Admits players, logs what they say as Paper does, and moves them between the two worlds as a proxy would. */
final class Players {
    final int max;

    private final Set<UUID> announced = ConcurrentHashMap.newKeySet(), inOtherWorld = ConcurrentHashMap.newKeySet();
    private final Set<UUID> reconfiguring = ConcurrentHashMap.newKeySet();
    private final ExecutorService chatThread = Executors.newSingleThreadExecutor(Thread.ofPlatform().name("Async Chat Thread - #0").daemon().factory());

    Players(World world, int max) {
        this.max = max;
        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            reconfiguring.remove(event.getPlayer().getUuid());
            boolean away = inOtherWorld.contains(event.getPlayer().getUuid());
            event.setSpawningInstance(away ? world.other : world.overworld);
            event.getPlayer().setRespawnPoint(away ? new Pos(0.5, 0, 0.5) : world.spawn);
        });
        events.addListener(PlayerSpawnEvent.class, event -> announce(event.getPlayer()));
        events.addListener(PlayerDisconnectEvent.class, event -> {
            Player player = event.getPlayer();
            inOtherWorld.remove(player.getUuid());
            if (!announced.remove(player.getUuid())) return;
            LOG.info("{} lost connection: Disconnected", player.getUsername());
            LOG.info("{} left the game", player.getUsername());
        });
        events.addListener(PlayerChatEvent.class, event ->
            chatThread.execute(() -> LOG.info("[Not Secure] <{}> {}", event.getPlayer().getUsername(), event.getRawMessage())));
        // The game ignores requests that were under way when it began to reconfigure a player.
        // Minestom would answer this one with a packet of the wrong phase, and drop the connection.
        events.addListener(PlayerPacketEvent.class, event ->
            event.setCancelled(event.getPacket() instanceof ClientStatusPacket && reconfiguring.contains(event.getPlayer().getUuid())));
        events.addListener(PlayerCommandEvent.class, event -> {
            event.setCancelled(true);
            command(event.getPlayer(), event.getCommand());
        });
    }

    Collection<Player> online() {
        return MinecraftServer.getConnectionManager().getOnlinePlayers();
    }

    private void announce(Player player) {
        if (!announced.add(player.getUuid())) return;
        Pos at = player.getPosition();
        LOG.info("UUID of player {} is {}", player.getUsername(), player.getUuid());
        LOG.info("{} joined the game", player.getUsername());
        LOG.info("{}[{}] logged in with entity id {} at ([world]{}, {}, {})",
            player.getUsername(), player.getPlayerConnection().getRemoteAddress(), player.getEntityId(), at.x(), at.y(), at.z());
    }

    /** "/menu" opens a menu. "/server b" leads to the other world through the configuration phase, and "/server a" back. */
    private void command(Player player, String line) {
        LOG.info("{} issued server command: /{}", player.getUsername(), line);
        switch (line) {
            case "server a" -> inOtherWorld.remove(player.getUuid());
            case "server b" -> inOtherWorld.add(player.getUuid());
            case "menu" -> {
                Screens.openMenu(player);
                return;
            }
            default -> {
                player.sendMessage(Component.translatable("command.unknown.command"));
                return;
            }
        }
        reconfiguring.add(player.getUuid());
        player.startConfigurationPhase();
    }
}
