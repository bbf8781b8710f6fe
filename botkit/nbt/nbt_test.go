package nbt

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	gomc "github.com/Tnze/go-mc/nbt"
	"github.com/klauspost/compress/gzip"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func sample() Tag {
	return Compound(
		F("b", Byte(-1)), F("s", Short(-300)), F("i", Int(1<<30)), F("l", Long(-1<<50)),
		F("f", Float(0.1)), F("d", Double(-1.5e-9)), F("minecraft:name", String("é\x00😀 \"it's\"\n")),
		F("bytes", ByteArray([]byte{1, 255})), F("ints", IntArray(1, -2)), F("longs", LongArray(-3)),
		F("empty", List()), F("mixed", List(Int(1), String("x"), Compound(F("", Int(2))), Compound())),
	)
}

func TestEveryFormRoundTrips(t *testing.T) {
	data, err := Append(nil, sample())
	testkit.Check(t, err)
	network, rest, err := Read(append(data, 7))
	if err != nil || !bytes.Equal(rest, []byte{7}) {
		t.Fatalf("rest %v, error %v", rest, err)
	}
	var file bytes.Buffer
	testkit.Check(t, WriteGzip(&file, sample()))
	stored, err := ReadGzip(&file)
	testkit.Check(t, err)
	line, err := Parse(sample().String())
	testkit.Check(t, err)
	indented, err := Parse(sample().Indented())
	testkit.Check(t, err)
	for _, got := range []Tag{network, stored, line, indented} {
		if !got.Equal(sample()) {
			t.Errorf("got %v\nwant %v", got, sample())
		}
	}
}

func TestStringsAreModifiedUTF8(t *testing.T) {
	java := []byte{8, 0, 8, 0xC0, 0x80, 0xED, 0xA0, 0xBD, 0xED, 0xB8, 0x80}
	if got, _ := Append(nil, String("\x00😀")); !bytes.Equal(got, java) {
		t.Errorf("wrote % x", got)
	}
	if got, _, _ := Read([]byte{8, 0, 5, 0xED, 0xA0, 0xBD, 'a', 0xFF}); got.Text() != "\uFFFDa\uFFFD" {
		t.Errorf("malformed text read as %q", got.Text())
	}
	long := strings.Repeat("x", 65535)
	data, err := Append(nil, String(long))
	testkit.Check(t, err)
	if got, _, _ := Read(data); got.Text() != long {
		t.Error("the longest string did not survive")
	}
	if _, err := Append(nil, String(long+"x")); err == nil {
		t.Error("an overlong string was written")
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`[1.5d, 64.0d, -1.0E-5d]`:           `[1.5d, 64.0d, -1.0E-5d]`,
		` { a : 1B , "b c":'q"',t:true, } `: `{a: 1b, "b c": 'q"', t: 1b}`,
		`[I; 1, -2, <...>]`:                 `[I; 1, -2]`,
		`[{<...>}, 2s<...>]`:                `[{}, 2s]`,
		`[.5, 1e7, 3F, 3000000000, 300b]`:   `[0.5d, 1.0E7d, 3.0f, "3000000000", "300b"]`,
		`[stone, inf, NaNd, -Infinityf]`:    `["stone", "inf", NaNd, -Infinityf]`,
		`"\u00e9\ud83d\ude00\x1b\s"`:        `"é😀\x1B "`,
	} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "{", "{a}", "[1 2]", `"x`, `"\q"`, `"\u12"`, "[B; 300]", "[I; 1.5]", "1 2", strings.Repeat("[", 1<<20)} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%.20s: accepted as %v", text, got)
		}
	}
	if _, rest, _ := ParsePrefix("{a:1} replace"); rest != " replace" {
		t.Errorf("rest is %q", rest)
	}
}

func TestAccessorsYieldZeroOnOtherKinds(t *testing.T) {
	tag := sample()
	if tag.Get("i", "deeper").Exists() || tag.Get("ints").Text() != "" || tag.Get("ints").Index(2).Exists() {
		t.Error("found what is not there")
	}
	if items := slices.Collect(tag.Get("ints").Items()); len(items) != 2 || items[1].Int() != -2 {
		t.Errorf("items are %v", items)
	}
	if tag.Get("d").Int() != -1 || tag.Get("s").Float() != -300 {
		t.Error("numbers do not convert")
	}
}

func TestHostileInputFailsInBoundedMemory(t *testing.T) {
	nested := append([]byte{9}, bytes.Repeat([]byte{9, 0, 3, 0, 0}, 400_000)...)
	for name, data := range map[string][]byte{
		"huge array":    {12, 0x7F, 0xFF, 0xFF, 0xFF},
		"negative list": {9, 1, 0xFF, 0xFF, 0xFF, 0xFF},
		"untyped list":  {9, 0, 0, 0, 0, 1, 0},
		"unknown type":  {13},
		"nested lists":  nested,
		"many tags":     append([]byte{9, 1, 0, 0x1E, 0, 0}, make([]byte, 2<<20)...),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := Read(data)
		runtime.ReadMemStats(&after)
		if _, skipErr := Skip(data); err == nil || skipErr == nil {
			t.Errorf("%s: accepted", name)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
			t.Errorf("%s: allocated %d bytes", name, used)
		}
	}
	bomb := testkit.Gzip(strings.Repeat("\x00", MaxFileSize+1))
	if _, err := ReadGzip(strings.NewReader(bomb)); err == nil || !strings.Contains(err.Error(), "larger than") {
		t.Errorf("a gzip bomb gave %v", err)
	}
}

// go-mc's decoder is an independent judge of what a real file holds.
func TestRealFilesAgreeWithGoMC(t *testing.T) {
	files := 0
	testkit.Check(t, filepath.WalkDir(testkit.RealData(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".dat" {
			return err
		}
		files++
		data, err := os.ReadFile(path)
		testkit.Check(t, err)
		ours, err := ReadGzip(bytes.NewReader(data))
		testkit.Check(t, err)
		inflated, err := gzip.NewReader(bytes.NewReader(data))
		testkit.Check(t, err)
		var text gomc.StringifiedMessage
		_, err = gomc.NewDecoder(inflated).Decode(&text)
		testkit.Check(t, err)
		if ours.Len() == 0 || !strings.Contains(string(text), ours.children[0].Name) {
			t.Errorf("%s: read as %.80s", path, ours)
		}
		rewritten, err := AppendNamed(nil, ours)
		testkit.Check(t, err)
		var again gomc.StringifiedMessage
		testkit.Check(t, gomc.Unmarshal(rewritten, &again))
		if again != text {
			t.Errorf("%s changed in reading and writing", path)
		}
		return nil
	}))
	if files == 0 {
		t.Error("found no files")
	}
}

// checkRaw checks that every accessor of a scanned value agrees with the decoded tag.
func checkRaw(t *testing.T, raw Raw, tag Tag) {
	if raw.Kind() != tag.Kind() || raw.Int() != tag.Int() || raw.Text() != tag.Text() || raw.Kind() != KindCompound && raw.Len() != tag.Len() {
		t.Fatalf("%v was scanned as %v", tag, raw)
	}
	if whole, err := raw.Tag(); err != nil || !whole.Equal(tag) {
		t.Fatalf("%v was scanned as %v, %v", tag, whole, err)
	}
	children := slices.Collect(raw.Items())
	for _, value := range raw.Fields() {
		children = append(children, value)
	}
	if len(children) != len(tag.children) {
		t.Fatalf("%v was scanned as %d entries", tag, len(children))
	}
	for i, child := range children {
		checkRaw(t, child, tag.Index(i))
	}
}

func FuzzRead(f *testing.F) {
	seed, _ := Append(nil, sample())
	f.Add(seed)
	mixed, _ := Append(nil, List(String("a"), Compound(F("", Int(1))), Compound(F("", Int(1)), F("b", Byte(2)))))
	f.Add(mixed)
	f.Fuzz(func(t *testing.T, data []byte) {
		tag, rest, err := Read(data)
		skipped, skipErr := Skip(data)
		if (err == nil) != (skipErr == nil) || len(rest) != len(skipped) {
			t.Fatalf("Read gave %v but Skip %v", err, skipErr)
		}
		if err == nil && tag.Exists() {
			var s Scanner
			checkRaw(t, s.Value(s.Reset(append([]byte{data[0], 0, 0}, data[1:]...))), tag)
		}
		if written, writeErr := Append(nil, tag); err == nil && writeErr == nil {
			if again, _, err := Read(written); err != nil || again.String() != tag.String() {
				t.Fatalf("%v came back as %v, %v", tag, again, err)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample().String())
	f.Fuzz(func(t *testing.T, text string) {
		if tag, err := Parse(text); err == nil {
			if again, err := Parse(tag.String()); err != nil || again.String() != tag.String() {
				t.Fatalf("%v came back as %v, %v", tag, again, err)
			}
		}
	})
}
