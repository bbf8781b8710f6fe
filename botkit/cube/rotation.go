package cube

import "math"

const radiansPerDegree = math.Pi / 180

// Rotation is a direction of view in degrees. Yaw 0 faces south and 90 west;
// pitch -90 is straight up and 90 straight down.
type Rotation struct {
	Yaw   float32 `json:"yaw"`
	Pitch float32 `json:"pitch"`
}

// Towards returns the rotation that looks along direction.
func Towards(direction Vec) Rotation {
	return Rotation{
		Yaw:   float32(math.Atan2(0-direction.X, direction.Z) / radiansPerDegree),
		Pitch: float32(math.Atan2(0-direction.Y, direction.Flat().Len()) / radiansPerDegree),
	}
}

// Direction returns the unit vector along the line of view.
func (r Rotation) Direction() Vec {
	sinYaw, cosYaw := math.Sincos(float64(r.Yaw) * radiansPerDegree)
	sinPitch, cosPitch := math.Sincos(float64(r.Pitch) * radiansPerDegree)
	return Vec{-sinYaw * cosPitch, -sinPitch, cosYaw * cosPitch}
}

// Facing returns the compass direction nearest to the yaw.
func (r Rotation) Facing() Face {
	quarter := int(math.Floor(float64(r.Yaw)/90+0.5)) & 3
	return [4]Face{South, West, North, East}[quarter]
}

// Rounded returns the angles in whole degrees.
func (r Rotation) Rounded() (yaw, pitch int) {
	return int(math.Round(float64(r.Yaw))), int(math.Round(float64(r.Pitch)))
}
