package families

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	maxLocations = 1_000_000
	channels     = 18 // inputs, and as many outputs
	// One abort in this many shares its input with another edge of its source.
	clashOdds = 10
)

// Controller returns one open automaton with the given number of locations, one
// and a half times as many edges, three clocks and 36 channels. The seed alone
// decides its shape, whatever the scale.
//
// The automaton is a random tree of modes, so its diameter grows with the
// logarithm of its size. A mode is a short chain of steps that an input starts
// from an earlier location, to which it returns. A step either waits for an
// input or must give an output by a deadline, and some steps can be aborted.
// Every location is reachable and time never stops.
func Controller(locations, scale int, seed uint64) ([]byte, error) {
	if err := checkSize("Controller", locations, maxLocations, scale); err != nil {
		return nil, err
	}
	c := controller{
		name:        "Controller",
		declaration: "clock x; // in this step\nclock y; // in this mode\nclock z; // since a mode last ended",
		locations:   []location{{name: "Home"}},
		rng:         rand.New(rand.NewPCG(seed, 0)),
		scale:       scale,
		steps:       []step{{}},
	}
	for mode := 1; len(c.locations) < locations; mode++ {
		c.addMode(mode, min(3+c.rng.IntN(4), locations-len(c.locations)))
	}
	aborts := locations*3/2 - len(c.edges)
	for _, i := range c.rng.Perm(locations - 1)[:aborts] {
		c.addAbort(i + 1)
	}
	return model{
		declaration: "chan " + channelList("in") + ";\nbroadcast chan " + channelList("out") + ";",
		templates:   []template{c.template},
		system:      "system Controller;",
	}.xml()
}

type controller struct {
	template
	rng   *rand.Rand
	scale int
	steps []step // one for each location
}

// A step is what the generator remembers about a location.
type step struct {
	origin   int   // the location from which its mode starts
	deadline int   // the unscaled bound of its invariant, or 0 if it has none
	inputs   []int // the channels on which its edges receive
}

// addMode adds a chain of steps, drawn as one row, with the edges into and out of it.
func (c *controller) addMode(mode, length int) {
	origin := c.rng.IntN(len(c.locations))
	first := len(c.locations)
	start := c.locations[origin].at
	start.Y = mode * cellHeight
	for i := range length {
		s := step{origin: origin}
		l := location{name: fmt.Sprintf("M%d_%d", mode, i), at: start.Add(cell(float64(i+1), 0))}
		if c.rng.IntN(3) > 0 {
			s.deadline = 2 + c.rng.IntN(9)
			l.invariant = c.bound("x <=", s.deadline)
		}
		c.steps = append(c.steps, s)
		c.locations = append(c.locations, l)
	}

	enter := edge{from: origin, to: first, sync: c.freshInput(origin), update: "x = 0, y = 0", nails: via(start)}
	// A lower bound could outlast a deadline and cut the mode off.
	if c.steps[origin].deadline == 0 {
		enter.guard = c.bound("z >=", 1+c.rng.IntN(10))
	}
	c.edges = append(c.edges, enter)
	last := first + length - 1
	for i := first; i < last; i++ {
		c.edges = append(c.edges, c.advance(i, i+1))
	}
	c.addReturn(c.advance(last, origin))
}

// advance gives the edge that ends a step normally. It is always enabled in
// time, and it resets x so that the target's invariant holds.
func (c *controller) advance(from, to int) edge {
	e := edge{from: from, to: to, update: "x = 0"}
	if deadline := c.steps[from].deadline; deadline > 0 {
		e.guard = c.bound("x >=", 1+c.rng.IntN(deadline))
		e.sync = fmt.Sprintf("out%d!", c.rng.IntN(channels))
	} else {
		e.sync = c.freshInput(from)
	}
	return e
}

// addAbort lets an input end the mode at the given step, if it comes early enough.
func (c *controller) addAbort(from int) {
	s := c.steps[from]
	e := edge{from: from, to: s.origin, guard: c.bound("y <", 10+c.rng.IntN(20))}
	if len(s.inputs) > 0 && c.rng.IntN(clashOdds) == 0 {
		e.sync = receive(s.inputs[0])
	} else {
		e.sync = c.freshInput(from)
	}
	c.addReturn(e)
}

// addReturn adds an edge that leaves its mode, drawn above the mode's row.
func (c *controller) addReturn(e edge) {
	e.update = "x = 0, z = 0"
	e.nails = via(c.locations[e.from].at.Add(cell(-0.3, -0.5)))
	c.edges = append(c.edges, e)
}

// freshInput picks an input that the location does not receive yet, while there is one.
func (c *controller) freshInput(from int) string {
	s := &c.steps[from]
	channel := c.rng.IntN(channels)
	if len(s.inputs) > 0 {
		channel = (s.inputs[0] + len(s.inputs)) % channels
	}
	s.inputs = append(s.inputs, channel)
	return receive(channel)
}

func (c *controller) bound(comparison string, constant int) string {
	return fmt.Sprintf("%s %d", comparison, constant*c.scale)
}

func receive(channel int) string { return fmt.Sprintf("in%d?", channel) }

func channelList(prefix string) string {
	names := make([]string, channels)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return strings.Join(names, ", ")
}
