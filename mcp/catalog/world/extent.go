package world

import "github.com/mcsteward/mcsteward/mcp/tool"

// Extent returns the land that the picture shows.
func (m Map) Extent() tool.Extent {
	return tool.Extent{MinX: m.Area.Min.X, MaxX: m.Area.Max.X, MinZ: m.Area.Min.Z, MaxZ: m.Area.Max.Z, BlocksPerPixel: m.BlocksPerPixel}
}
