package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// pieceBytes is how much of a log or a large file is in memory at once. Longer lines are cut.
const pieceBytes = 256 << 10

var errNotText = errors.New("is not text")

// Read returns lines of a file, with secrets masked. It unpacks gzip, and shows NBT as SNBT.
func (v View) Read(ctx context.Context, name string, want Range) (Page, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errors.New("the file is too large to read this far; try fs_search"))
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
	return page, err
}

// A piece is the next whole lines of a file.
type piece struct {
	text   string
	isLast bool
	// ofLog tells that the profile's limits on logs hold for them.
	ofLog bool
}

// A visitor takes a piece, and reports whether it wants more.
type visitor func(piece) bool

// scan is the only way in which content leaves a file, so that nothing is shown or matched before it is masked.
func (v View) scan(ctx context.Context, place *folder.Place, visit visitor) (note string, err error) {
	file, err := place.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	if either(place, isRegion) {
		finder := v.finder(place)
		return regionNote, scanRegion(ctx, place.Given, file, func(next piece) bool {
			next.text = finder.mask(next.text).text()
			return visit(next)
		})
	}
	content, isPacked, err := unpack(file)
	if err == nil {
		note, err = v.scanContent(ctx, place, content, isPacked, visit)
	}
	if errors.Is(err, errNotText) {
		return "", fmt.Errorf("%s (%s) %w", place.Given, humanize.IBytes(uint64(place.Info.Size())), err)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", place.Given, err)
	}
	return note, nil
}

func unpack(file io.Reader) (content *bufio.Reader, isPacked bool, err error) {
	content = bufio.NewReader(file)
	if magic, _ := content.Peek(2); string(magic) != "\x1f\x8b" {
		return content, false, nil
	}
	unpacked, err := gzip.NewReader(content)
	if err != nil {
		return nil, true, err
	}
	return bufio.NewReader(unpacked), true, nil
}

func (v View) scanContent(ctx context.Context, place *folder.Place, content *bufio.Reader, isPacked bool, visit visitor) (note string, err error) {
	finder := v.finder(place)
	head, _ := content.Peek(512) // An error comes back with the next read.
	switch {
	case either(place, isNBT) && bytes.HasPrefix(head, []byte{byte(nbt.KindCompound), 0}):
		text, err := readNBT(content)
		if err == nil {
			visit(piece{text: finder.mask(text).text(), isLast: true})
		}
		return "NBT, shown as SNBT", err
	case either(place, isLog) || looksLikeLog(head):
		visitLog := func(next piece) bool {
			next.ofLog = true
			return visit(next)
		}
		return "", scanPieces(ctx, content, visitLog, v.logs.Show)
	case isPacked || place.Info.Size() > MaxFileBytes:
		if bytes.IndexByte(head, 0) >= 0 {
			return "", errNotText
		}
		// Whatever is packed or this large is most likely a log under another name.
		return "", scanPieces(ctx, content, visit, func(raw string) string {
			text, _ := textfile.Decode([]byte(raw))
			return v.logs.Mask(finder.mask(text).text())
		})
	}
	data, err := io.ReadAll(io.LimitReader(content, MaxFileBytes))
	if err != nil {
		return "", err
	}
	text, _, err := decode(data)
	if err == nil {
		visit(piece{text: finder.mask(text).text(), isLast: true})
	}
	return "", err
}

func decode(data []byte) (string, textfile.Form, error) {
	text, form := textfile.Decode(data)
	if strings.Contains(text, "\x00") || bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return "", form, errNotText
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

// scanPieces passes content through mask and visit in pieces of whole lines.
func scanPieces(ctx context.Context, content io.Reader, visit visitor, mask func(string) string) error {
	buffer := make([]byte, 0, pieceBytes)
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
		text := ""
		switch {
		case isLast:
			text = mask(string(data))
		case end == 0 && len(data) == pieceBytes:
			// The cut comes after the masking, which needs to see a secret whole.
			text = mask(string(data))
			text = strings.ToValidUTF8(strings.TrimSuffix(text[:min(len(text), console.MaxLineBytes)], "\n"), "") + console.CutMark + "\n"
			inCutLine, end = true, len(data)
		case end > 0:
			text = mask(string(data[:end]))
		}
		if !visit(piece{text: text, isLast: isLast}) || errors.Is(err, io.EOF) {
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
