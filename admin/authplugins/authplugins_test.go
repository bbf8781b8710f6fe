package authplugins

import (
	"strings"
	"testing"
)

func TestRole(t *testing.T) {
	for _, name := range strings.Fields(`AuthMe-5.6.0.jar nLogin LibreLogin LoginSecurity FastLogin OpeNLogin EasyAuth SimpleAuth simplelogin JPremium
		BungeeGuard SafeNET IPWhitelist floodgate Geyser-Spigot FabricProxy-Lite.toml proxy-compatible-forge pcf-common.toml neoforwarding Simple2FA
		LuckPerms-Bukkit-5.4.jar luckperms PermissionsEx GroupManager PowerRanks ftb-ranks-forge player_roles roles.json UltraPermissions Vault`) {
		if Role(name) == "" {
			t.Errorf("%s has no role", name)
		}
	}
	for _, name := range strings.Fields("Essentials WorldEdit PermaDeath authors.yml PlayerVaults 069a79f4-44e9-42fa-a5be-fca90e38aaf5.yml") {
		if role := Role(name); role != "" {
			t.Errorf("%s %s", name, role)
		}
	}
}
