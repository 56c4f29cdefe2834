// Package sampling is the texture unit of both simulators: it chooses and blends an image's pixels.
package sampling

import (
	"math"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Pixel has red, green, blue and alpha.
type Pixel [4]float64

// A Unit reads an image through a sampler.
type Unit struct {
	runner.Sampler
	// Read gives the border's colour for a place outside the image.
	Read func(image *runner.Image, at [3]int) Pixel
	// RoundsFirst is set where hardware rounds a coordinate even to find the nearest pixel.
	RoundsFirst bool
}

// Sample blends the pixels around a position, which hardware knows to a 256th of one. A layer is the last coordinate.
func (u Unit) Sample(image *runner.Image, at [3]float64) (blend Pixel) {
	neighbours, shares := u.around(image, at)
	for corner := range 1 << len(image.Size) {
		weight, position := 1.0, [3]int{}
		for n := range image.Size {
			side := corner >> n & 1
			weight, position[n] = weight*[2]float64{1 - shares[n], shares[n]}[side], neighbours[side][n]
		}
		if weight == 0 {
			continue
		}
		for channel, value := range u.Read(image, position) {
			if corner == 0 {
				blend[channel] = weight * value // This keeps the sign of a zero.
			} else {
				blend[channel] += weight * value
			}
		}
	}
	return blend
}

// Gather returns one channel of the four pixels that a linear filter would blend, anticlockwise from the lower left.
func (u Unit) Gather(image *runner.Image, at [3]float64, channel int) (four Pixel) {
	u.Linear = true
	neighbours, _ := u.around(image, at)
	for n, side := range [4][2]int{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		four[n] = u.Read(image, [3]int{neighbours[side[0]][0], neighbours[side[1]][1]})[channel]
	}
	return four
}

// around returns the pixel on each side along each axis, and the share of the second.
func (u Unit) around(image *runner.Image, at [3]float64) (neighbours [2][3]int, shares [3]float64) {
	for n, size := range image.Size {
		x := min(max(at[n], -0x1p30), 0x1p30)
		if math.IsNaN(x) {
			x = 0
		}
		if image.Shape.IsArray() && n == len(image.Size)-1 {
			neighbours[0][n] = min(max(int(math.RoundToEven(x)), 0), size-1)
			continue
		}
		if x *= u.unit(size); u.Linear || u.RoundsFirst {
			x = math.Round(256*x) / 256
		}
		if u.Linear {
			x -= 0.5
			shares[n] = x - math.Floor(x)
		}
		for side := range neighbours {
			neighbours[side][n] = u.confine(int(math.Floor(x))+side, size)
		}
	}
	return neighbours, shares
}

// unit is how many pixels a coordinate of 1 stands for.
func (u Unit) unit(size int) float64 {
	if u.Normalized {
		return float64(size)
	}
	return 1
}

func (u Unit) confine(x, size int) int {
	switch inPeriod := (x%(2*size) + 2*size) % (2 * size); u.Addressing {
	case runner.Repeat:
		return inPeriod % size
	case runner.MirroredRepeat:
		return min(inPeriod, 2*size-1-inPeriod)
	case runner.ClampToEdge:
		return min(max(x, 0), size-1)
	}
	return x
}

// Detail returns the level at which the longer of two gradients spans one pixel.
func (u Unit) Detail(image *runner.Image, gradients [2][3]float64) float64 {
	sides, _ := image.Sides()
	var lengths [2]float64
	for i, gradient := range gradients {
		for n, size := range sides {
			lengths[i] = math.Hypot(lengths[i], gradient[n]*u.unit(size))
		}
	}
	return math.Log2(max(lengths[0], lengths[1]))
}

// Level returns the nearest of a texture's mipmaps.
func Level(image *runner.Image, detail float64) *runner.Image {
	if image.Object == nil || len(image.Object.Mipmaps) == 0 || !(detail > 0.5) {
		return image
	}
	return &image.Object.Mipmaps[int(min(math.Round(detail), float64(len(image.Object.Mipmaps))))-1]
}
