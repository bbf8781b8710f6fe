//go:build unix

package launch

import (
	"errors"
	"testing"
)

func TestTheTargetIsTheJarThatWouldBeStarted(t *testing.T) {
	clip := func(name string) string {
		return jarOf("io.papermc.paperclip.Main", "META-INF/versions.list", "ab\t1.21.4\t1.21.4/"+name+"-1.21.4.jar\n")
	}
	vanilla := jarOf("net.minecraft.bundler.Main", "version.json", `{"id": "1.21.11", "world_version": 4671}`)
	paper := Target{Jar: "a.jar", Kind: "paper", Release: "1.21.4"}
	for name, c := range map[string]struct {
		files   map[string]string
		options Options
		want    Target
	}{
		"a bare jar": {files: map[string]string{"a.jar": clip("paper")}, want: paper},
		"a fork":     {files: map[string]string{"a.jar": clip("purpur")}, want: Target{Jar: "a.jar", Release: "1.21.4"}},
		"a script":   {files: map[string]string{"a.jar": clip("paper"), "b.jar": vanilla, "start.sh": "JAR=a.jar\njava -jar $JAR nogui\n"}, want: paper},
		"a script's own Java": {
			files: map[string]string{"b.jar": vanilla, "start.sh": "/opt/17/bin/java -jar b.jar\n"},
			want:  Target{Jar: "b.jar", Kind: "vanilla", Release: "1.21.11", DataVersion: 4671, FixedJava: "/opt/17/bin/java"},
		},
		"a command": {
			files: map[string]string{"a.jar": clip("paper")}, options: Options{Command: []string{"java", "-jar", "a.jar"}},
			want: Target{Jar: "a.jar", Kind: "paper", Release: "1.21.4", FixedJava: "java"},
		},
		"Fabric's launcher": {
			files: map[string]string{"f.jar": jarOf("net.fabricmc.installer.ServerLauncher", "install.properties", "fabric-loader-version=0.18.4\ngame-version=26.1")},
			want:  Target{Jar: "f.jar", Kind: "fabric", Release: "26.1", Loader: "0.18.4"},
		},
		"Fabric's installer": {
			files: map[string]string{"f.jar": jarOf("net.fabricmc.loader.impl.launch.server.FabricServerLauncher"), "server.jar": vanilla},
			want:  Target{Jar: "f.jar", Kind: "fabric", Release: "1.21.11", DataVersion: 4671},
		},
	} {
		if got, err := FindTarget(folderOf(t, c.files), c.options); err != nil || got != c.want {
			t.Errorf("%s gave %+v, %v", name, got, err)
		}
	}
	if _, err := FindTarget(folderOf(t, map[string]string{"start.sh": "java -jar $(ls paper*.jar)\n"}), Options{}); !errors.Is(err, ErrNoJar) {
		t.Errorf("a jar that is picked at run time gave %v", err)
	}
}

func TestTheHeapIsTracedToWhatSetsIt(t *testing.T) {
	const forge = "libraries/net/neoforged/neoforge/21.1/unix_args.txt"
	for _, c := range []struct {
		files       map[string]string
		flags       []string
		size, setBy string
	}{
		{files: map[string]string{"a.jar": paperJar(21)}, size: "2G"},
		{files: map[string]string{"a.jar": paperJar(21)}, flags: []string{"-Xmx3G"}, size: "3G", setBy: "server.jvmFlags"},
		{files: map[string]string{"start.sh": "RAM=6G\njava -Xmx$RAM -jar a.jar\n"}, size: "6G", setBy: "start.sh"},
		{files: map[string]string{"start.sh": "java -jar a.jar\n"}, setBy: "start.sh"},
		{files: map[string]string{forge: "", "user_jvm_args.txt": "# -Xmx4G\n"}, size: "2G"},
		{files: map[string]string{forge: "", "user_jvm_args.txt": "-Xmx5G\n", "run.sh": "java @user_jvm_args.txt @" + forge}, size: "5G", setBy: "user_jvm_args.txt"},
	} {
		if got := (Options{Memory: "2G", JVMFlags: c.flags}).Heap(folderOf(t, c.files)); got.Size != c.size || got.SetBy != c.setBy {
			t.Errorf("want %q by %q, got %+v", c.size, c.setBy, got)
		}
	}
}
