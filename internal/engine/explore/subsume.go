package explore

import "muppa/dbm"

// manyZones is where comparing outlines first begins to pay.
const manyZones = 4

// including returns a zone of n that includes z, if there is one. The newest are
// the likeliest.
func (g *Graph[T]) including(n *Node[T], z dbm.Zone) *Zone[T] {
	if n.outlines == nil {
		for _, old := range n.Zones {
			if old.Includes(z) {
				return old
			}
		}
		return nil
	}
	g.work += len(n.outlines) / 2
	outline := z.Outline()
	for i := len(n.outlines) - 1; i >= 0; i-- {
		if !n.outlines[i].MayInclude(&outline) {
			continue
		}
		if g.work += z.Dim(); n.Zones[i].Includes(z) {
			return n.Zones[i]
		}
	}
	return nil
}

// insert adds a zone to its node, and moves those that it includes to g.covered.
func (g *Graph[T]) insert(z *Zone[T]) {
	n := z.Node
	if n.outlines == nil && len(n.Zones) >= manyZones {
		for _, old := range n.Zones {
			n.outlines = g.outlines.Append(n.outlines, old.Outline())
		}
	}
	var outline dbm.Outline
	if n.outlines != nil {
		outline = z.Outline()
	}
	g.covered = g.covered[:0]
	last := len(n.Zones) - 1
	for i := last; i >= 0; i-- {
		if n.outlines != nil && !outline.MayInclude(&n.outlines[i]) || !z.Includes(n.Zones[i].Zone) {
			continue
		}
		g.covered, n.Zones[i] = append(g.covered, n.Zones[i]), n.Zones[last]
		if n.outlines != nil {
			n.outlines[i] = n.outlines[last]
		}
		last--
	}
	n.Zones = g.zoneLists.Append(n.Zones[:last+1], z)
	if n.outlines != nil {
		n.outlines = g.outlines.Append(n.outlines[:last+1], outline)
	}
}
