package render

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// packers keeps compressors, each of which takes most of a megabyte to make.
var packers = sync.Pool{New: func() any {
	packer, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // Only a wrong level fails.
	return packer
}}

// PNG encodes the image.
func (p *Picture) PNG() ([]byte, error) {
	if p.Image.Opaque() {
		return p.opaquePNG()
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, p.Image)
	return file.Bytes(), err
}

// opaquePNG always filters by the pixel to the left. The standard encoder tries five
// filters on each row, which takes as long as drawing the picture.
func (p *Picture) opaquePNG() ([]byte, error) {
	const rgb8, subFilter = "\x08\x02\x00\x00\x00", 1
	size := p.Image.Rect.Size()
	var packed bytes.Buffer
	packer := packers.Get().(*zlib.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	row := make([]byte, 1+3*size.X+1) // Each pixel is written as four bytes, and the next overwrites the last.
	row[0] = subFilter
	for y := range size.Y {
		pixels, out := p.Image.Pix[y*p.Image.Stride:][:4*size.X], row[1:]
		var left uint32
		for x := range size.X {
			const topBits = 0x80808080 // These are set aside, so that no channel borrows from the next.
			pixel := binary.LittleEndian.Uint32(pixels[4*x : 4*x+4])
			binary.LittleEndian.PutUint32(out[3*x:3*x+4], ((pixel|topBits)-(left&^topBits))^((pixel^^left)&topBits))
			left = pixel
		}
		if _, err := packer.Write(row[:len(row)-1]); err != nil {
			return nil, err
		}
	}
	if err := packer.Close(); err != nil {
		return nil, err
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
	file := append(make([]byte, 0, packed.Len()+64), "\x89PNG\r\n\x1a\n"...)
	return appendChunk(appendChunk(appendChunk(file, "IHDR", append(header, rgb8...)), "IDAT", packed.Bytes()), "IEND", nil), nil
}

func appendChunk(file []byte, kind string, content []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(content)))
	start := len(file)
	file = append(append(file, kind...), content...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
