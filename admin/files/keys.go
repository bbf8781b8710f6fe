package files

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

// keyRules says which keys of one of the server's own files are everyday settings.
// It lists those that are, so that a key which a later release adds starts out closed.
type keyRules struct {
	// open keys, and those below them, take any value.
	open []string
	// tightening holds the keys that may be set to one value, the safe one.
	tightening map[string]string
}

func keyRulesOf(name string) (keyRules, bool) {
	var open string
	var tightening map[string]string
	switch folder.Fold(name) {
	case "server.properties":
		open = `motd difficulty gamemode force-gamemode hardcore pvp max-players view-distance simulation-distance
			allow-flight allow-nether spawn-protection spawn-animals spawn-monsters spawn-npcs generate-structures
			generator-settings level-seed level-type max-world-size max-build-height max-tick-time max-chained-neighbor-updates
			server-port query.port enable-query enable-status hide-online-players player-idle-timeout pause-when-empty-seconds
			entity-broadcast-range-percentage network-compression-threshold rate-limit use-native-transport sync-chunk-writes
			region-file-compression resource-pack resource-pack-id resource-pack-sha1 resource-pack-prompt require-resource-pack
			bug-report-link enable-code-of-conduct enforce-secure-profile enforce-whitelist log-ips accepts-transfers
			prevent-proxy-connections status-heartbeat-interval server-name debug snooper-enabled`
		tightening = map[string]string{
			"online-mode": "true", "white-list": "true", "enable-rcon": "false", "enable-command-block": "false",
			"enable-jmx-monitoring": "false", "management-server-enabled": "false",
		}
	case "spigot.yml":
		open = `world-settings messages stats advancements players commands.tab-complete commands.send-namespaced
			commands.spam-exclusions settings.timeout-time settings.netty-threads settings.attribute settings.sample-count
			settings.player-shuffle settings.moved-wrongly-threshold settings.moved-too-quickly-multiplier settings.debug
			settings.log-villager-deaths settings.log-named-deaths settings.save-user-cache-on-stop-only
			settings.user-cache-size commands.enable-spam-exclusions commands.silent-commandblock-console`
		tightening = map[string]string{"settings.restart-on-crash": "false"}
	case "bukkit.yml":
		open = `spawn-limits chunk-gc ticks-per settings.allow-end settings.warn-on-overload settings.query-plugins
			settings.plugin-profiling settings.connection-throttle settings.deprecated-verbose settings.shutdown-message
			settings.minimum-api settings.use-map-color-cache`
	case "config/paper-global.yml":
		open = `anticheat block-updates chunk-loading chunk-loading-advanced chunk-loading-basic chunk-system collisions
			item-validation logging messages packet-limiter player-auto-save scoreboards spam-limiter spark timings
			update-checker watchdog misc.max-joins-per-tick misc.region-file-cache-size misc.compression-level
			misc.chat-threads misc.use-alternative-luck-formula misc.enable-nether misc.xp-orb-groups-per-area
			misc.client-interaction-leniency-distance misc.prevent-negative-villager-demand misc.send-full-pos-for-item-entities
			misc.strict-advancement-dimension-check misc.use-dimension-type-for-custom-spawners misc.fix-entity-position-desync
			commands.ride-command-allow-player-as-vehicle commands.suggest-player-names-when-null-tab-completions
			commands.time-command-affects-all-worlds unsupported-settings.skip-tripwire-hook-placement-validation
			unsupported-settings.skip-vanilla-damage-tick-when-shield-blocked unsupported-settings.update-equipment-on-player-actions
			unsupported-settings.allow-piston-duplication unsupported-settings.allow-headless-pistons
			unsupported-settings.allow-permanent-block-break-exploits unsupported-settings.allow-unsafe-end-portal-teleportation`
	case "purpur.yml":
		open = `world-settings settings.messages settings.blocks settings.entity settings.network settings.broadcasts
			settings.use-alternate-keepalive settings.lagging-threshold settings.tps-catchup settings.server-mod-name`
	}
	return keyRules{strings.Fields(open), tightening}, open != ""
}

func (r keyRules) opens(key string, values []string) bool {
	if safe, ok := r.tightening[key]; ok {
		return slices.Equal(values, []string{safe})
	}
	return slices.ContainsFunc(r.open, func(open string) bool { return key == open || strings.HasPrefix(key, open+".") })
}

// A revision is a file's settings before and after a change.
type revision struct {
	before, after []setting
	// wasBroken is set if before is only what could be parsed.
	wasBroken bool
}

// checkRepeats refuses a key that occurs more often than it did. Most programs would silently drop the first.
func (r revision) checkRepeats() error {
	known := map[string]int{}
	for _, s := range r.before {
		if s.repeatLine > 0 {
			known[s.path]++
		}
	}
	for _, s := range r.after {
		isComment := affix.HasSuffix(s.path, "comment", "//", "#") // JSON has no others.
		if s.repeatLine == 0 || isComment || r.wasBroken {
			continue
		}
		if known[s.path]--; known[s.path] < 0 {
			return fmt.Errorf("line %d: the key %.200s is already defined above; a key may stand only once, so change that line", s.repeatLine, s.path)
		}
	}
	return nil
}

// changedKeys returns the paths whose values differ, in order.
func (r revision) changedKeys() []string {
	before, after := valuesByPath(r.before), valuesByPath(r.after)
	keys := slices.Sorted(maps.Keys(valuesByPath(slices.Concat(r.before, r.after))))
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Equal(before[key], after[key]) })
}

// checkKeys refuses a change to a key that gives code execution or operator rights, unless the key is one of allowed.
func (r revision) checkKeys(name string, allowed []string) error {
	for _, s := range r.after {
		// The YAML library of many plugins builds whatever Java class a tag names.
		if s.tag != "" && !slices.Contains(r.before, s) {
			return needsUnsafe("the YAML tag %.200s can run code", s.tag)
		}
	}
	rules, isGuarded := keyRulesOf(name)
	if !isGuarded && !isPaperWorld(name) {
		return nil
	}
	before, after := valuesByPath(r.before), valuesByPath(r.after)
	for _, key := range r.changedKeys() {
		if slices.Contains(allowed, key) || rules.opens(key, after[key]) {
			continue
		}
		switch {
		case !isGuarded:
			// A key that is left out takes Paper's default, which is the safe value.
			if strings.HasPrefix(key, "command-blocks.") && !slices.Contains([]string{"", "2", "true"}, strings.Join(after[key], " ")) {
				return needsUnsafe("%.200s in %s can let command blocks grant operator rights", key, name)
			}
			continue
		case r.wasBroken:
			return needsUnsafe("%s does not parse, so a change to %.200s cannot be ruled out", name, key)
		case len(after[key]) == 0:
			return refuse("this would remove %.200s from %s, which can give code execution or operator rights: %w", key, name, ErrKeyRemoved)
		case rules.tightening[key] != "":
			return needsUnsafe("%s in %s may only be set to %s, since it guards who may join or what runs", key, name, rules.tightening[key])
		case len(before[key]) == 0 && suggest.Hint(key, rules.open) != "":
			return needsUnsafe("%.200s is not an everyday setting of %s%s", key, name, suggest.Hint(key, rules.open))
		}
		return needsUnsafe("%.200s is not an everyday setting of %s, a file that can give code execution or operator rights", key, name)
	}
	return nil
}

func valuesByPath(settings []setting) map[string][]string {
	values := map[string][]string{}
	for _, s := range settings {
		values[s.path] = append(values[s.path], s.value)
	}
	return values
}
