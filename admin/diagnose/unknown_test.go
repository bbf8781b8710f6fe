package diagnose

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// calls makes the frames of a stack trace.
func calls(methods ...string) string {
	return "\tat " + strings.Join(methods, "(A.java:1)\n\tat ") + "(A.java:1)\n"
}

func TestErrorsThatNoRuleKnows(t *testing.T) {
	const (
		novel    = "java.lang.IllegalStateException: novel\n"
		uncaught = "[12:00:00] [main/INFO]: [java.lang.ThreadGroup:uncaughtException:1]: "
	)
	inShop, inGame := calls("org.example.shop.Shop.onEnable"), calls("net.minecraft.server.Main.main")
	for name, c := range map[string]struct {
		log     string
		kind    Kind
		culprit string
		part    string
	}{
		"no clue":          {crashed + novel + inGame, Crash, "", "half of the plugins"},
		"new land":         {crashed + novel + calls("net.minecraft.world.level.levelgen.A.b"), WorldGeneration, "", "generating new land"},
		"player list":      {crashed + "com.google.gson.JsonSyntaxException: a\n" + calls("net.minecraft.server.players.StoredUserList.load"), BadSettings, "", "banned-ips.json"},
		"user cache":       {failed + novel + calls("net.minecraft.server.players.GameProfileCache.load"), BadSettings, "", "<reset file usercache.json>"},
		"properties":       {failed + "java.lang.NumberFormatException: a\n" + calls("net.minecraft.server.dedicated.DedicatedServerProperties.<init>"), BadSettings, "", "<edit file server.properties"},
		"loader":           {failed + novel + calls("cpw.mods.modlauncher.Launcher.main"), Launch, "", "before the game began"},
		"mixin is no step": {crashed + novel + "\tat net.minecraft.server.A.b(A.java:1) ~[?:?] {pl:mixin:APP:a.json:world.levelgen.B}\n", Crash, "", "not a failure that"},
		"plugin settings":  {enabling + novel + calls("org.example.shop.Shop.loadConfig"), EnableFailed, "Shop", "reading settings"},
		"printed by Forge": {uncaught + novel + uncaught + calls("org.example.gears.A.b"), Crash, "org.example.gears", "Fatal"},
		"class in message": {crashed + "java.lang.ClassCastException: class org.example.gears.Cog cannot be cast to class net.minecraft.B\n" + inGame, Crash, "org.example.gears", "is a suspect"},
		"jar in message":   {failed + "java.lang.RuntimeException: cannot scan mods/gears-1.jar\n" + inGame, Crash, "gears-1.jar", "is a suspect"},
		"short package":    {crashed + novel + calls("gears.common.util.A.b"), Crash, "gears", "is a suspect"},
		"bundled library":  {enabling + "java.lang.NoSuchMethodError: a\n" + calls("org.bstats.Metrics.start") + inShop, Incompatible, "Shop", "It calls code"},
		"bad number":       {enabling + "java.lang.NumberFormatException: For input string: \"ten\"\n" + inShop, BadSettings, "Shop", "the quoted value"},
		"missing file":     {enabling + "java.nio.file.NoSuchFileException: prices.csv\n" + inShop, Files, "Shop", "cannot open a file"},
		"file in the way":  {enabling + "java.nio.file.FileAlreadyExistsException: data\n" + inShop, Files, "Shop", "in the way"},
		"encoding":         {enabling + "java.nio.charset.MalformedInputException: Input length = 1\n" + inShop, BadSettings, "Shop", "UTF-8"},
		"network":          {enabling + "java.net.UnknownHostException: example.net\n" + inShop, Download, "Shop", "example.net could not be resolved"},
		"database":         {started + errorLine + "[Shop] Oops\njava.sql.SQLException: novel\n" + inShop + done, Database, "Shop", "reported an error"},
		"own words":        {enabling + "java.lang.RuntimeException: WorldEdit was not found\n" + inShop, MissingDependency, "Shop", "<install WorldEdit>"},
		"last words":       {started + errorLine + "[Shop] This plugin requires Vault\n" + infoLine + "[Shop] Disabling Shop v2\n" + done, MissingDependency, "Shop", "<install Vault>"},
		"no economy":       {started + errorLine + "[Shop] No economy was found\n" + infoLine + "[Shop] Disabling Shop v2\n" + done, MissingDependency, "Shop", "EssentialsX"},
		"no exception":     {started + done + errorLine + "[Shop] The till is stuck\n", LoggedError, "Shop", "Warning"},
		"dotted id":        {crashed + "net.minecraftforge.fml.common.LoaderExceptionModCrash: Caught exception from Gears (org.gears)\n", LoadFailed, "org.gears", "failed while loading"},
		"earlier trace":    {novel + inShop + `Exception in thread "main" ` + novel + inGame, Crash, "", "no plugin or mod"},
		"stops the server": {started + warnLine + "[Login] THE SERVER IS GOING TO SHUT DOWN AS DEFINED IN THE CONFIGURATION!\n" + done, EnableFailed, "Login", "Fatal"},
		"translated":       {failed + "net.fabricmc.loader.impl.FormattedException: Nein\n - Gears braucht cogs\n" + inGame, Incompatible, "", "mods that it names"},
	} {
		t.Run(name, func(t *testing.T) {
			expectOne(t, diagnose(t, stopped(), map[string]string{logs.Latest: c.log}, nil).Findings, c.kind, c.culprit, c.part)
		})
	}
}

func TestTheErrorIsQuotedInItsOwnWords(t *testing.T) {
	frame := calls("net.minecraft.server.Main.main")
	for chain, want := range map[string]string{
		"java.lang.RuntimeException: outer\n" + frame + "Caused by: java.lang.Error: inner\n":              "java.lang.Error: inner",
		"java.lang.RuntimeException: outer\n" + frame + "Caused by: java.lang.Error: null\n":               "java.lang.RuntimeException: outer; caused by java.lang.Error: null",
		"java.lang.RuntimeException: java.io.EOFException\n" + frame + "Caused by: java.io.EOFException\n": "java.io.EOFException",
		"java.lang.RuntimeException: two faults:\n - one\n - two\n":                                        "java.lang.RuntimeException: two faults: one two",
	} {
		if found := diagnose(t, stopped(), map[string]string{logs.Latest: failed + chain + frame}, nil).Findings; len(found) != 1 || found[0].Evidence != want {
			t.Errorf("want %q, got %+v", want, found)
		}
	}
}

func TestAnAftermathPointsToTheErrorBeforeIt(t *testing.T) {
	earlier := errorLine + "Could not add a block\njava.lang.IllegalStateException: novel\n" + calls("org.example.gears.A.b")
	end := errorLine + "Noise\njava.io.EOFException\n" + calls("net.minecraft.A.b") + failed + "java.lang.NullPointerException: Registry Object not present: cogs:cog\n"
	found := diagnose(t, stopped(), map[string]string{logs.Latest: earlier + end}, nil).Findings
	if len(found) != 2 || found[0].Culprit != "org.example.gears" || !found[0].Suspected || !isFatal(found[0]) {
		t.Fatalf("got:\n%s", describeAll(found))
	}
	testkit.Contains(t, describeAll(found), "may be this one", "never loaded")

	longBefore := strings.ReplaceAll(earlier, "12:00:00", "11:58:00")
	testkit.Lacks(t, describeAll(diagnose(t, stopped(), map[string]string{logs.Latest: longBefore + end}, nil).Findings), "gears")
}

func TestALoggerNamesItsMod(t *testing.T) {
	gears := plugins.Plugin{File: "mods/gears-1.jar", Enabled: true}
	gears.ID, gears.Name = "gears", "Gears"
	s := newExaminer(plugins.List{gears}, "").newScanner()
	s.read("[12:00:00] [Server thread/ERROR] [gears/]: The cog is stuck\n")
	s.read("[12:00:01] [Server thread/ERROR] [minecraft/Main]: Something else\n")
	expectOne(t, s.finish(), LoggedError, "Gears", "gears-1.jar")
}
