package history

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// The chart's measures, in pixels.
const (
	plotLeft, plotWidth, chartWidth = 72, 800, 912
	plotsTop, plotHeight, plotStep  = 72, 84, 112
	letterWidth                     = 7
)

var (
	white, ink, grid = color.RGBA{255, 255, 255, 255}, color.RGBA{40, 40, 40, 255}, color.RGBA{228, 228, 228, 255}
	blue, paleBlue   = color.RGBA{20, 90, 180, 255}, color.RGBA{180, 208, 240, 255}
	red, orange      = color.RGBA{210, 30, 30, 255}, color.RGBA{240, 150, 0, 255}
	green, purple    = color.RGBA{0, 150, 70, 255}, color.RGBA{150, 40, 190, 255}
	grey, brown      = color.RGBA{140, 140, 140, 255}, color.RGBA{120, 70, 20, 255}
)

var plots = []struct {
	figure Figure
	title  string
	// least keeps a small wobble from filling the plot.
	least float64
}{
	{Tick, "Tick time (red: the 50 ms allowed)", 60},
	{Players, "Players", 4},
	{Heap, "Heap in use, at its lowest in each minute (red: the limit)", 1 << 20},
	{CPU, "CPU (100% is one core)", 1},
	{DiskFree, "Free disk space", 1 << 20},
}

// marks are drawn in this order, so the graver ones are on top. Each row has its own height above the plots.
var marks = []struct {
	kind   Kind
	colour color.RGBA
	row    int
}{{Backup, blue, 0}, {FailedBackup, brown, 0}, {Stop, grey, 1}, {Start, green, 1}, {Spike, orange, 2}, {Freeze, purple, 2}, {Crash, red, 2}}

type chart struct {
	Period
	*image.Paletted
}

// Chart draws each figure over the period, below marks for the incidents, as a PNG.
func (p Period) Chart() []byte {
	palette := color.Palette{white, ink, grid, blue, paleBlue, red, orange, green, purple, grey, brown}
	c := chart{p, image.NewPaletted(image.Rect(0, 0, chartWidth, plotsTop+len(plots)*plotStep+10), palette)}
	c.drawTimes()
	c.drawIncidents()
	for i, plot := range plots {
		top := plotsTop + i*plotStep
		c.write(plotLeft, top-5, plot.title)
		c.drawPlot(plot.figure, top, plot.least)
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, c.Paletted) // A buffer takes all that is written.
	return encoded.Bytes()
}

func (c chart) fill(left, top, right, bottom int, colour color.RGBA) {
	draw.Draw(c.Paletted, image.Rect(left, top, right, bottom), image.NewUniform(colour), image.Point{}, draw.Src)
}

func (c chart) write(x, baseline int, text string) {
	(&font.Drawer{Dst: c.Paletted, Src: image.NewUniform(ink), Face: basicfont.Face7x13, Dot: fixed.P(x, baseline)}).DrawString(text)
}

// column is where a time falls in a plot, from 0 to plotWidth-1.
func (c chart) column(at time.Time) int {
	part := float64(at.Sub(c.From)) / float64(max(c.To.Sub(c.From), time.Second))
	return min(max(int(part*plotWidth), 0), plotWidth-1)
}

// drawTimes puts the grid at round times of the local day.
func (c chart) drawTimes() {
	const day, mostLabels = 24 * 60, 9
	step := 5 * day // in minutes
	for _, shorter := range []int{2 * day, day, 720, 360, 180, 120, 60, 30, 15, 10, 5, 2, 1} {
		if c.To.Sub(c.From).Minutes() <= float64(mostLabels*shorter) {
			step = shorter
		}
	}
	year, month, first := c.From.Date()
	bottom := plotsTop + (len(plots)-1)*plotStep + plotHeight
	for minutes := 0; minutes < int(slots)+2*day; minutes += step {
		at := time.Date(year, month, first, 0, minutes, 0, 0, c.From.Location())
		if at.After(c.To) {
			break
		} else if at.Before(c.From) {
			continue
		}
		x, label := plotLeft+c.column(at), at.Format("15:04")
		if minutes%day == 0 {
			label = at.Format("Jan 2")
		}
		for i := range plots {
			c.fill(x, plotsTop+i*plotStep, x+1, plotsTop+i*plotStep+plotHeight, grid)
		}
		c.write(x-len(label)*letterWidth/2, bottom+16, label)
	}
	c.write(plotLeft, bottom+33, c.From.Format("2006-01-02 15:04")+" to "+c.To.Format("2006-01-02 15:04 MST")+". Line: mean. Shade: up to the highest minute.")
}

func (c chart) drawIncidents() {
	const rowsTop, rowHeight = 24, 10
	x := plotLeft
	for _, mark := range marks {
		c.fill(x, 6, x+9, 15, mark.colour)
		c.write(x+13, 15, string(mark.kind))
		x += 34 + len(mark.kind)*letterWidth
		top := rowsTop + mark.row*rowHeight
		for _, incident := range c.Incidents {
			if at := plotLeft + c.column(incident.Time); incident.Kind == mark.kind {
				c.fill(at-1, top, at+2, top+rowHeight-2, mark.colour)
			}
		}
	}
}

func (c chart) drawPlot(figure Figure, top int, least float64) {
	summary, limit := c.Summary(figure), 0.0
	switch figure {
	case Tick:
		limit = 50
	case Heap:
		limit = c.Summary(HeapLimit).Last
	}
	bottom := top + plotHeight
	c.fill(plotLeft, bottom, plotLeft+plotWidth, bottom+1, grey)
	if summary.Count == 0 {
		c.write(plotLeft+8, top+plotHeight/2, "not measured")
		return
	}
	ceiling := roundUp(max(summary.Most, limit, least), figure == Heap || figure == DiskFree)
	height := func(value float64) int { return bottom - int(max(value, 0)/ceiling*plotHeight) }
	for _, value := range []float64{0, ceiling / 2, ceiling} {
		label := figure.Format(value)
		c.write(plotLeft-6-len(label)*letterWidth, height(value)+4, label)
		if value > 0 {
			c.fill(plotLeft, height(value), plotLeft+plotWidth, height(value)+1, grid)
		}
	}
	var columns [plotWidth]Summary
	for _, minute := range c.Minutes {
		if value, ok := minute.Get(figure); ok {
			for x := c.column(minute.Time); x <= c.column(minute.Time.Add(time.Minute-1)); x++ {
				columns[x].add(minute.Time, value)
			}
		}
	}
	for i, column := range columns {
		if column.Count == 0 {
			continue
		}
		x, y, before := plotLeft+i, height(column.Mean), height(column.Mean)
		if i > 0 && columns[i-1].Count > 0 {
			before = height(columns[i-1].Mean)
		}
		c.fill(x, height(column.Most), x+1, bottom, paleBlue)
		c.fill(x, min(y, before)-1, x+1, max(y, before)+1, blue)
	}
	for x := plotLeft; limit > 0 && x < plotLeft+plotWidth; x += 8 {
		c.fill(x, height(limit), x+4, height(limit)+1, red)
	}
}

// roundUp returns a round number, whose half is round too, of at least value. A size is round in its binary unit.
func roundUp(value float64, isSize bool) float64 {
	unit := 1.0
	for isSize && value/unit > 1000 {
		unit *= 1024
	}
	value = max(value/unit, 1)
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, factor := range []float64{1, 2, 4, 6, 8} {
		if factor*power >= value {
			return factor * power * unit
		}
	}
	return 10 * power * unit
}
