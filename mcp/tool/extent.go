package tool

// Extent is the land that a map shows, in blocks. A result's value states it
// with a method Extent() Extent, so that a viewer can pan and zoom.
type Extent struct {
	MinX           int     `json:"minX"`
	MaxX           int     `json:"maxX"`
	MinZ           int     `json:"minZ"`
	MaxZ           int     `json:"maxZ"`
	BlocksPerPixel float64 `json:"blocksPerPixel"`
}
