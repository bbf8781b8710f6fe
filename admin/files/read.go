package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// pieceBytes is how much of a log or a large file is in memory at once. Longer lines are cut.
const pieceBytes = 256 << 10

const gzipMagic = "\x1f\x8b"

// A search of thousands of rotated logs would otherwise spend its time on allocating these.
var (
	pieceBuffers = sync.Pool{New: func() any { return new([pieceBytes]byte) }}
	unpackers    = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

// Read returns lines of a file, with secrets masked. It unpacks gzip, and shows NBT as SNBT.
func (v View) Read(ctx context.Context, name string, want Range) (Page, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, ErrTooFar)
	defer cancel()
	place, err := v.locateFile(name)
	if err != nil {
		return Page{}, err
	}
	defer place.Close()
	if place.Info == nil {
		return Page{}, v.missing(place.Given)
	}
	lines, readAll := pager{want: want}, true
	note, err := v.scan(ctx, place, func(next piece) bool {
		if next.rawLog != nil {
			next.text = v.logs.Show(string(next.rawLog))
		}
		for line := range strings.Lines(next.text) {
			if next.ofLog {
				line = logs.CutLine(line, v.logs.MaxBytes)
				lines.full = lines.full || !v.logs.Admits(lines.lines+1, lines.text.Len()+len(line))
			}
			lines.add(line)
		}
		readAll = next.isLast
		return !lines.full
	})
	page := lines.page()
	page.Note = note
	if !readAll {
		page.Total = -1
	}
	if v.snapshot == nil {
		v.store.partsRead.record(place.Path, page)
	}
	return page, err
}

// A piece is the next whole lines of a file.
type piece struct {
	// text is masked.
	text string
	// rawLog is set instead for a log, so that a search can mask only the lines that it needs. It is valid during the visit.
	rawLog []byte
	isLast bool
	// ofLog tells that the profile's limits on logs hold for them.
	ofLog bool
}

// A visitor takes a piece, and reports whether it wants more.
type visitor func(piece) bool

// scan is the only way in which content leaves a file.
func (v View) scan(ctx context.Context, place *location, visit visitor) (note string, err error) {
	file, err := place.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	if either(place, isRegion) {
		finder := v.finder(place)
		region, err := readerAt(file)
		if err != nil {
			return "", err
		}
		return regionNote, scanRegion(ctx, place.Given, region, func(next piece) bool {
			next.text = finder.mask(next.text).text()
			return visit(next)
		})
	}
	content, isPacked := bufio.NewReader(file), false
	if magic, _ := content.Peek(len(gzipMagic)); string(magic) == gzipMagic {
		unpacked := unpackers.Get().(*gzip.Reader)
		defer unpackers.Put(unpacked)
		err = unpacked.Reset(content)
		content, isPacked = bufio.NewReader(unpacked), true
	}
	if err == nil {
		note, err = v.scanContent(ctx, place, content, isPacked, visit)
	}
	if errors.Is(err, ErrNotText) && !isPacked && isSettingsOrText(place.Given) {
		err = ErrDamaged
	}
	if errors.Is(err, ErrNotText) || errors.Is(err, ErrDamaged) {
		return "", fmt.Errorf("%s (%s) %w", place.Given, humanize.IBytes(uint64(place.Info.Size())), err)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", place.Given, err)
	}
	return note, nil
}

func (v View) scanContent(ctx context.Context, place *location, content *bufio.Reader, isPacked bool, visit visitor) (note string, err error) {
	head, _ := content.Peek(512) // An error comes back with the next read.
	switch {
	case bytes.HasPrefix(head, []byte{byte(nbt.KindCompound), 0}) && either(place, isNBT):
		text, err := readNBT(content)
		if err == nil {
			visit(piece{text: v.finder(place).mask(text).text(), isLast: true})
		}
		return "NBT, shown as SNBT", err
	case looksLikeLog(head) || either(place, isLog):
		return "", scanPieces(ctx, content, visit,
			func(raw []byte) piece { return piece{rawLog: raw, ofLog: true} },
			func(raw []byte) piece { return piece{text: v.logs.Show(string(raw)), ofLog: true} })
	case isPacked || place.Info.Size() > MaxFileBytes:
		if bytes.IndexByte(head, 0) >= 0 {
			return "", ErrNotText
		}
		// A file that is packed or this large is most likely a log under another name.
		finder := v.finder(place)
		mask := func(raw []byte) piece {
			text, _ := textfile.Decode(raw)
			return piece{text: v.logs.Mask(finder.mask(text).text())}
		}
		return "", scanPieces(ctx, content, visit, mask, mask)
	}
	data := bytes.NewBuffer(make([]byte, 0, place.Info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(content, MaxFileBytes)); err != nil {
		return "", err
	}
	text, _, err := decode(data.Bytes())
	if err == nil {
		visit(piece{text: v.finder(place).mask(text).text(), isLast: true})
	}
	return "", err
}

// readerAt reads file into memory only if it is a snapshot's and cannot seek.
func readerAt(file io.Reader) (io.ReaderAt, error) {
	const maxRegionBytes = 128 << 20
	if seekable, ok := file.(io.ReaderAt); ok {
		return seekable, nil
	}
	data, err := io.ReadAll(io.LimitReader(file, maxRegionBytes))
	return bytes.NewReader(data), err
}

func decode(data []byte) (string, textfile.Form, error) {
	text, form := textfile.Decode(data)
	if strings.Contains(text, "\x00") || bytes.HasPrefix(data, []byte(gzipMagic)) {
		return "", form, ErrNotText
	}
	return text, form, nil
}

func readNBT(content io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(content, MaxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxFileBytes {
		return "", fmt.Errorf("NBT of over %s is not shown", humanize.IBytes(MaxFileBytes))
	}
	tag, err := nbt.ReadNamed(data)
	if err != nil {
		return "", err
	}
	return tag.Indented() + "\n", nil
}

// scanPieces passes content to visit in pieces of whole lines, each as prepare makes it.
// A line that is too long for a piece is masked by mask instead, and then cut.
func scanPieces(ctx context.Context, content io.Reader, visit visitor, prepare func(raw []byte) piece, mask func(raw []byte) piece) error {
	whole := pieceBuffers.Get().(*[pieceBytes]byte)
	defer pieceBuffers.Put(whole)
	buffer := whole[:0]
	inCutLine := false
	for ctx.Err() == nil {
		count, err := fill(content, buffer[len(buffer):cap(buffer)])
		isLast := err != nil
		data := buffer[:len(buffer)+count]
		if inCutLine {
			var ended bool
			_, data, ended = bytes.Cut(data, []byte("\n"))
			inCutLine = !ended
		}
		end := bytes.LastIndexByte(data, '\n') + 1
		var next piece
		switch {
		case isLast:
			next = prepare(data)
		case end == 0 && len(data) == pieceBytes:
			// The cut comes after the masking, which needs to see a secret whole.
			next = mask(data)
			next.text = strings.ToValidUTF8(strings.TrimSuffix(next.text[:min(len(next.text), console.MaxLineBytes)], "\n"), "") + console.CutMark + "\n"
			inCutLine, end = true, len(data)
		case end > 0:
			next = prepare(data[:end])
		}
		if next.isLast = isLast; !visit(next) || errors.Is(err, io.EOF) {
			return nil
		} else if isLast {
			return err
		}
		buffer = append(buffer[:0], data[end:]...)
	}
	return context.Cause(ctx)
}

// fill is io.ReadFull, but tells the end of the content from an archive that was cut short.
func fill(content io.Reader, buffer []byte) (count int, err error) {
	for count < len(buffer) && err == nil {
		var read int
		read, err = content.Read(buffer[count:])
		count += read
	}
	return count, err
}
