package cdl

import "slices"

// Both exports share one layout, which keeps labels apart however many edges there are. The states
// form a column in the order in which a round visits them, and each edge has a row of its own beside
// its source. Edges into reject go right, to a line that runs down to it. One edge to the next state
// goes straight down. The rest go left: a loop comes back, and any other edge follows its target's
// lane and enters the target from above.

// Lengths, in pixels.
const (
	charWidth  = 8
	rowHeight  = 26
	textHeight = 17
	fanWidth   = 60 // from a state to the start of its rows
	loopHeight = 6
	laneWidth  = 16
	headroom   = 60 // above a state, for its caption and the edges that enter it
	padding    = 12
	margin     = 40
)

type point struct{ x, y int }

// arrow is an edge to be drawn. The caller gives its ends and text, and layOut the rest.
type arrow struct {
	from, to int
	labels   []label
	bends    []point
}

// label is one part of the text of an arrow. The parts stand side by side.
type label struct {
	kind, text string
	at         point // the top left corner
}

// drawing is the place of each state, and the size of the whole.
type drawing struct {
	states []point
	size   point
}

// label adds a part to the arrow's text, unless it is empty.
func (a *arrow) label(kind, text string) {
	if text != "" {
		a.labels = append(a.labels, label{kind: kind, text: text})
	}
}

// width is that of the arrow's text, with a space after each part.
func (a *arrow) width() int {
	n := 0
	for _, l := range a.labels {
		n += len(l.text) + 1
	}
	return n * charWidth
}

// write puts the arrow's text above the line that starts at p.
func (a *arrow) write(p point) {
	for i, l := range a.labels {
		a.labels[i].at = point{p.x, p.y - textHeight}
		p.x += (len(l.text) + 1) * charWidth
	}
}

// band is the arrows that leave one state, by the way that they go.
type band struct {
	left, right []*arrow
	down        *arrow
}

// layOut places the states and fills in the geometry of the arrows.
func (o *Observer) layOut(arrows []*arrow) drawing {
	bands, leftWidth, rightWidth := o.bands(arrows)
	lanes, laneCount := assignLanes(bands)
	lanesEnd := margin + laneCount*laneWidth
	column := lanesEnd + padding + leftWidth + fanWidth
	rejectX := column + fanWidth + rightWidth + padding

	d := drawing{states: make([]point, len(o.States))}
	y := margin
	for state, b := range bands {
		y += headroom
		d.states[state] = point{column, y}
		if state == o.Reject {
			d.states[state].x = rejectX
		}
		y += max(len(b.left), len(b.right), 1) * rowHeight
		if b.down != nil {
			y += rowHeight
			b.down.write(point{column + padding, y})
		}
	}
	d.size = point{rejectX + margin, y + margin}

	for state, b := range bands {
		source := d.states[state]
		for i, a := range b.right {
			start := point{source.x + fanWidth, source.y + i*rowHeight}
			a.write(start)
			a.bends = []point{start, {rejectX, start.y}}
		}
		for i, a := range b.left {
			start := point{source.x - fanWidth, source.y + i*rowHeight}
			end := start.x - a.width()
			a.write(point{end + charWidth/2, start.y})
			if a.to == state {
				back := start.y + loopHeight
				a.bends = []point{start, {end, start.y}, {end, back}, {start.x, back}}
				continue
			}
			lane, above := lanesEnd-lanes[a.to]*laneWidth, d.states[a.to].y-headroom+padding
			a.bends = []point{start, {lane, start.y}, {lane, above}, {column, above}}
		}
	}
	return d
}

// bands sorts the arrows by source and direction, and measures the text on each side of the column.
func (o *Observer) bands(arrows []*arrow) (bands []band, leftWidth, rightWidth int) {
	bands = make([]band, len(o.States))
	for _, a := range arrows {
		b := &bands[a.from]
		switch {
		case a.to == o.Reject && a.from != o.Reject:
			b.right, rightWidth = append(b.right, a), max(rightWidth, a.width())
		case a.to == a.from+1 && b.down == nil:
			b.down, rightWidth = a, max(rightWidth, a.width())
		default:
			b.left, leftWidth = append(b.left, a), max(leftWidth, a.width())
		}
	}
	for state := range bands {
		rightWidth = max(rightWidth, len(o.caption(state))*charWidth)
	}
	return bands, leftWidth, rightWidth
}

// assignLanes numbers the lane of each state that arrows enter from the left. Two states share a
// lane only if their arrows pass no band in common.
func assignLanes(bands []band) (lanes []int, count int) {
	type span struct{ first, last int }
	spans := make([]span, len(bands))
	for state := range spans {
		spans[state] = span{state, state}
	}
	for state, b := range bands {
		for _, a := range b.left {
			spans[a.to] = span{min(spans[a.to].first, state), max(spans[a.to].last, state)}
		}
	}
	lanes = make([]int, len(bands))
	var taken [][]span
	// From the bottom up, so that the long way back to the initial state gets an outer lane.
	for state, s := range slices.Backward(spans) {
		if s.first == s.last {
			continue
		}
		overlaps := func(t span) bool { return s.first <= t.last && t.first <= s.last }
		lane := slices.IndexFunc(taken, func(lane []span) bool { return !slices.ContainsFunc(lane, overlaps) })
		if lane < 0 {
			lane, taken = len(taken), append(taken, nil)
		}
		lanes[state], taken[lane] = lane, append(taken[lane], s)
	}
	return lanes, len(taken)
}

// caption says what a numbered state stands for.
func (o *Observer) caption(state int) string {
	if o.seen[state] == 0 {
		return ""
	}
	return "seen " + o.seen[state].format(o.events)
}
