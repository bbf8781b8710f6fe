package history

import (
	"bytes"
	"flag"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var chartFile = flag.String("chart", "", "where TestChart saves its picture")

func put(t testing.TB, s *Store, at time.Time, tick float64) {
	minute := NewMinute(at)
	minute.Set(Tick, tick)
	testkit.Check(t, s.Put(minute))
}

func TestMinutesTakeThePlaceOfThoseAMonthOlder(t *testing.T) {
	s, now := &Store{Dir: filepath.Join(t.TempDir(), "history")}, time.Now()
	put(t, s, now.Add(-Kept), 1)
	put(t, s, now.Add(-time.Hour), 2)
	put(t, s, now.Add(-time.Minute), 3)
	put(t, s, now, 4)
	file := filepath.Join(s.Dir, minutesFile)
	data := []byte(testkit.ReadFile(t, file))
	data[now.Add(-time.Minute).Unix()/60%slots*recordBytes+5] ^= 1
	testkit.Check(t, os.WriteFile(file, append(data, "torn"...), 0o600))

	period, err := (&Store{Dir: s.Dir}).Period(now.Add(-2*Kept), now)
	testkit.Check(t, err)
	if got := period.Summary(Tick); got.Count != 2 || got.First != 2 || got.Last != 4 || got.Mean != 3 || period.Summary(Heap).Count != 0 || int64(len(data)) > slots*recordBytes {
		t.Errorf("got %+v from %d bytes", got, len(data))
	}
}

func TestFloodOfSpikesIsBoundedAndLosesNoCrash(t *testing.T) {
	s, now := &Store{Dir: t.TempDir()}, time.Now()
	testkit.WriteFiles(t, s.Dir, map[string]string{incidentsFile: `{"time": "cut sh`})
	testkit.Check(t, s.Add(Incident{Time: now, Kind: Crash}))
	for range 50 {
		testkit.Check(t, s.Add(Incident{Time: now, Kind: Spike, Text: strings.Repeat("x", 100_000)}))
	}
	got, err := s.Incidents(now, now)
	if size := len(testkit.ReadFile(t, s.Dir, incidentsFile)); err != nil || size > maxIncidentBytes || len(got) < 5 || got[0].Kind != Crash {
		t.Errorf("got %d incidents in %d bytes, %v", len(got), size, err)
	}
}

// madeUp is a server with a daily rhythm, a leak, an overloaded hour and a crash.
func madeUp(length time.Duration) Period {
	p := Period{From: time.Date(2026, 3, 1, 9, 17, 0, 0, time.UTC)}
	p.To = p.From.Add(length)
	count := int(length.Minutes())
	for i := range count {
		minute, part := NewMinute(p.From.Add(time.Duration(i)*time.Minute)), float64(i)/float64(count)
		players := math.Round(9 + 8*math.Sin(float64(i)/229))
		if minute.Set(DiskFree, (41-6*part)*(1<<30)); part < 0.6 || part > 0.64 {
			minute.Set(Players, players)
			minute.Set(Tick, 6+players+float64(i*7%5)+map[bool]float64{true: 70}[part > 0.56 && part < 0.6])
			minute.Set(CPU, 0.2+players/12)
			minute.Set(Heap, (1.5+7*math.Mod(part, 0.62))*(1<<30))
			minute.Set(HeapLimit, 6<<30)
		}
		p.Minutes = append(p.Minutes, minute)
	}
	for part, kind := range map[float64]Kind{0.1: Backup, 0.3: Backup, 0.5: FailedBackup, 0.56: Spike, 0.58: Spike, 0.595: Freeze, 0.6: Crash, 0.64: Start, 0.9: Backup} {
		p.Incidents = append(p.Incidents, Incident{Time: p.From.Add(time.Duration(part * float64(length))), Kind: kind})
	}
	return p
}

func TestChart(t *testing.T) {
	for _, length := range []time.Duration{0, 3 * time.Minute, Kept, 48 * time.Hour} {
		data := madeUp(length).Chart()
		picture, err := png.Decode(bytes.NewReader(data))
		testkit.Check(t, err)
		if *chartFile != "" {
			testkit.Check(t, os.WriteFile(*chartFile, data, 0o644))
		}
		// The tick's plot is shaded at its foot while the server ran, and not while it was down.
		foot := plotsTop + plotHeight - 3
		if length > time.Hour && (picture.At(plotLeft+plotWidth*58/100, foot) != paleBlue || picture.At(plotLeft+plotWidth*62/100, foot) == paleBlue) {
			t.Errorf("the chart of %s does not show the outage", length)
		}
	}
}

func BenchmarkChartOfAMonth(b *testing.B) {
	period := madeUp(Kept)
	for b.Loop() {
		period.Chart()
	}
}
