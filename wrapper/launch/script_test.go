//go:build unix

package launch

import (
	"strings"
	"testing"

	"golang.org/x/net/http/httpproxy"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestLoopsThatMayBeOffAreSupervised(t *testing.T) {
	options := machine(t)
	const (
		launch = "java -jar paper.jar nogui"
		pack   = "source ./variables.txt\nrun() { \"$JAVA\" ${1}; }\nrun '-jar forge-installer.jar --installServer'\nrm installer.log\n"
		start  = `run "${ARGS} -jar paper.jar nogui"`
	)
	for script, want := range map[string]Loop{
		pack + start: NoLoop,
		pack + "while true; do\n" + start + "\n[[ $RESTART != true ]] && exit 0\nsleep 5\ndone":   BareLoop,
		pack + start + "\nwhile $RESTART; do sleep 1; " + start + "; done":                        BareLoop,
		pack + "if $RESTART; then while :; do " + start + "; done; else " + start + "; fi":        BareLoop,
		pack + "while $RESTART; do " + start + "; rsync -a world /backup; done":                   WorkingLoop,
		"trap 'cp -r world /backup' EXIT; for i in 1 2 3; do " + launch + "; done":                WorkingLoop,
		"trap '' TERM; cmd=(" + launch + ")\nwhile [ -f on ]; do \"${cmd[@]}\" | tee log; done":   BareLoop,
		"go() { " + launch + "; [ -f again ] && go; }; go":                                        BareLoop,
		launch + "\nif [ -f again ]; then exec bash \"$0\"; fi":                                   BareLoop,
		"while [ -f on ]; do eval \"" + launch + "\"; done":                                       BareLoop,
		"while [ -f on ]; do sh \"$(dirname \"$0\")/inner.sh\"; done":                             BareLoop,
		"while [ -f on ]; do ./native-server; done":                                               BareLoop,
		"while true; do sleep 600; ./inner-backup; done &\n./native-server":                       NoLoop,
		"cat <<END\nwhile true; do screen " + launch + "; done\nEND\n" + launch + "\ntar c world": NoLoop,
	} {
		files := map[string]string{"start.sh": script, "inner.sh": launch, "variables.txt": "JAVA=java\nARGS=\"-Xmx4G\"\nRESTART=true\n", "paper.jar": paperJar(93)}
		command, err := Find(t.Context(), folderOf(t, files), options)
		if err != nil || command.Loop != want || strings.Contains(command.Java, "95") == strings.Contains(script, "native") {
			t.Errorf("%q gave %+v and %v, want loop %d", script, command, err, want)
		}
	}
}

func TestOnlyTheServersOwnCommandGetsAScriptRefused(t *testing.T) {
	options := machine(t)
	const launch = "java -jar paper.jar nogui"
	for script, problem := range map[string]string{
		launch + "\n./render.sh":                                         "",
		"java -jar paper.jar\n./render.sh":                               "",
		launch + "\njava -jar map.jar &":                                 "",
		"bash geyser.sh\n" + launch:                                      "",
		"./bot.sh &\n" + launch:                                          "",
		launch + "\n./bot.sh":                                            "",
		"go() { " + launch + "; }; if [ -z $1 ]; then go; else go & fi":  "",
		"until /usr/bin/nc -z db 3306; do sleep 1; done\n./own-launcher": "",
		"java -jar updater.jar\njava -jar paper.jar &":                   "background",
		launch + " &\njava -jar map.jar":                                 "background",
		"java -jar updater.jar\n./detach.sh":                             "screen",
		"./detach.sh\njava -jar map.jar":                                 "screen",
		"while :; do " + launch + "; done &\njava -jar map.jar":          "loop",
	} {
		_, err := Find(t.Context(), folderOf(t, map[string]string{
			"start.sh": script, "paper.jar": paperJar(93), "render.sh": "nohup java -jar map.jar &", "detach.sh": "screen -dmS mc " + launch,
			"geyser.sh": "screen -dmS geyser java -jar Geyser.jar", "bot.sh": "while true; do java -jar bot.jar; done",
		}), options)
		if (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("%q gave %v, want %q", script, err, problem)
		}
	}
}

func TestScriptForAnotherShellIsFound(t *testing.T) {
	files := map[string]string{"minecraft.sh": "#!/usr/bin/env fish\njava -Xmx8G -jar paper.jar nogui\n", "paper.jar": paperJar(93)}
	command, err := Find(t.Context(), folderOf(t, files), machine(t))
	testkit.Check(t, err)
	testkit.Contains(t, command.String(), "fish ./minecraft.sh")
}

func TestBatchFileLoop(t *testing.T) {
	check := func(text string) error { return script{name: "start.bat", outline: readBatch(text)}.check(t.TempDir()) }
	looping := check("@echo off\nset RAM=4G\n:start\njava -Xmx%RAM% -jar paper.jar nogui %*\ntimeout 5\ngoto start\n")
	testkit.Fails(t, looping, "loop", "mcsteward run -- java -Xmx4G -jar paper.jar nogui")
	testkit.Fails(t, check(`start "mc" java -jar paper.jar`), "background")
	testkit.Check(t, check("REM goto start\njava -jar paper.jar nogui\ngoto end\n:end\npause\n"))
}

func FuzzScript(f *testing.F) {
	f.Add("A=x\nA=$A$A\nwhile true; do\n screen java -jar \"$A.jar\" '\ndone")
	f.Add("f() { f; f \"$@\" \"$@\"; }; a=(1 2); a+=(\"${a[@]}\"); eval \"f ${B:-{1..99999999}}\"; trap - EXIT; exec \"$0\"")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, o := range []outline{readShell(dir, "start.sh", text), readBatch(text)} {
			if err := (script{outline: o}).check(dir); err != nil && !strings.Contains(strings.ToLower(err.Error()), "java") {
				t.Errorf("no command is offered: %v", err)
			}
		}
	})
}

func TestProxyReachesJavaWithoutItsPassword(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", "")
	const direct = " -Dhttp.nonProxyHosts=localhost|127.*|[::1]"
	for config, want := range map[httpproxy.Config]string{
		{HTTPSProxy: "http://ann:hunter2@proxy.test:3128"}: "-Dhttps.proxyHost=proxy.test -Dhttps.proxyPort=3128" + direct,
		{HTTPProxy: "proxy.test", NoProxy: "a.test, .b.test:443,10.0.0.0/8,192.168.2.0/23,192.0.2.1"}: "-Dhttp.proxyHost=proxy.test -Dhttp.proxyPort=80" + direct +
			"|a.test|*.a.test|*.b.test|10.*|192.168.2.*|192.168.3.*|192.0.2.1",
		{HTTPSProxy: "socks5://proxy.test:1080"}:            "",
		{HTTPSProxy: "http://ann:12/ter2@proxy.test:3128"}:  "",
		{HTTPSProxy: "http://ann:hun#ter2@proxy.test:3128"}: "",
		{}: "",
	} {
		if got := strings.Join(proxyOptions(&config), " "); got != want {
			t.Errorf("%+v gave %q", config, got)
		}
	}
}
