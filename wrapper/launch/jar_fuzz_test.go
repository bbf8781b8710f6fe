package launch

import (
	"encoding/binary"
	"fmt"
	"testing"
	"testing/fstest"
)

// FuzzJavaForJar names a release of the game in one entry of a jar, and puts any text in another.
// The Java is never below what the release or the main class needs, unless version.json names one itself.
func FuzzJavaForJar(f *testing.F) {
	f.Add(uint8(1), uint8(20), uint8(5), uint16(52), uint8(0), "game-version=1.8")
	f.Add(uint8(1), uint8(17), uint8(1), uint16(52), uint8(0), "")
	f.Add(uint8(26), uint8(1), uint8(0), uint16(0), uint8(1), "a\tb\tlibrary-1..jarary-1..jarr")
	f.Add(uint8(1), uint8(16), uint8(5), uint16(65), uint8(2), `{"java_version":-1}`)
	f.Fuzz(func(t *testing.T, major, minor, patch uint8, classVersion uint16, place uint8, text string) {
		release := fmt.Sprintf("%d.%d.%d", major, minor, patch)
		jar := fstest.MapFS{"a/Main.class": {Data: binary.BigEndian.AppendUint16([]byte("\xca\xfe\xba\xbe\x00\x00"), classVersion)}}
		add := func(name, content string) { jar[name] = &fstest.MapFile{Data: []byte(content)} }
		least := max(JavaForRelease(release), int(classVersion)-44)
		switch place % 3 {
		case 0:
			add("META-INF/versions.list", fmt.Sprintf("0abc\t%s\t%[1]s/paper-%[1]s.jar\n", release))
			add("install.properties", text)
		case 1:
			add("install.properties", "game-version="+release+"\n")
			add("META-INF/versions.list", text)
		case 2:
			add("version.json", text)
			least = min(1, max(0, int(classVersion)-44))
		}
		if java := javaForJar(jar, "a.Main"); java < least || text == "" && place%3 != 2 && java != least {
			t.Errorf("release %s with class version %d and %q gave Java %d", release, classVersion, text, java)
		}
	})
}
