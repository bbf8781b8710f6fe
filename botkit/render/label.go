package render

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// labeller writes on an image, and leaves out a label that would cover an earlier one.
type labeller struct {
	image *image.RGBA
	taken []image.Rectangle
}

const (
	letterWidth, lineHeight = 7, 13
	longestLabel            = 32
)

// above centres text over a point, or up to two lines higher if that place is taken.
func (l *labeller) above(point image.Point, text string) {
	for line := range 3 {
		if l.centred(point.Sub(image.Pt(0, lineHeight*(line+1)-3)), text) {
			return
		}
	}
}

// centred writes text around a point, moved to fit the image, and reports whether there was room.
func (l *labeller) centred(point image.Point, text string) bool {
	letters := []rune(text)
	letters = letters[:min(len(letters), longestLabel)]
	size := image.Pt(letterWidth*len(letters)+3, lineHeight)
	corner, limit := point.Sub(size.Div(2)), l.image.Rect.Max.Sub(size)
	corner = image.Pt(max(min(corner.X, limit.X), 0), max(min(corner.Y, limit.Y), 0))
	area := image.Rectangle{corner, corner.Add(size)}
	if len(letters) == 0 || slices.ContainsFunc(l.taken, area.Overlaps) {
		return false
	}
	l.write(area, string(letters))
	return true
}

func (l *labeller) write(area image.Rectangle, text string) {
	l.taken = append(l.taken, area)
	draw.Draw(l.image, area, image.NewUniform(color.NRGBA{A: 150}), image.Point{}, draw.Over)
	pen := font.Drawer{Dst: l.image, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(area.Min.X+2, area.Min.Y+10)}
	pen.DrawString(text)
}
