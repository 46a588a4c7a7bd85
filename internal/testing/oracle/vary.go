package oracle

import "slices"

// Relative draws a network that is close to n: the same in other words, perhaps with
// a small fault. Whether the two are bisimilar is for [Bisimilar] to say.
func (g *Generator) Relative(n Network) Network {
	n = n.clone()
	rewordings, edits := g.IntN(4), pick(g, 0, 1, 1, 1, 2)
	for range max(rewordings, truth(edits == 0)) {
		pick(g, g.splitEdge, g.splitEdge, g.unfold, g.unfold, g.addWeakerTwin, g.restateInvariant,
			g.swapClocks, g.duplicateClock, g.replaceUrgency, g.shuffleEdges)(&n, g.anyTemplate(&n))
	}
	for range edits {
		pick(g, g.editAtom, g.editAtom, g.editAtom, g.editEdge, g.editEdge, g.editEdge,
			g.editLocation, g.editEdgeList, g.editSystem)(&n, g.anyTemplate(&n))
	}
	return n.defined()
}

func (g *Generator) anyTemplate(n *Network) *Template { return &n.Templates[g.IntN(len(n.Templates))] }

func (g *Generator) anyEdge(t *Template) *Edge { return &t.Edges[g.IntN(len(t.Edges))] }

func negate(sign string) string {
	return map[string]string{"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}[sign]
}

// splitEdge makes two edges of one, with opposite guards. Half the time the second
// leads to a copy of the target, where a later edit may then make no difference.
func (g *Generator) splitEdge(n *Network, t *Template) {
	e, a := g.anyEdge(t), g.clockAtom(n, 0, "<", "<=", ">=", ">")
	if len(n.Variables) > 0 && g.oneIn(4) {
		a = g.dataAtom(n, 0)
	}
	a.If = nothing
	twin := e.clone()
	e.Guard = append(e.Guard, a)
	a.Sign = negate(a.Sign)
	if twin.Guard = append(twin.Guard, a); g.oneIn(2) {
		twin.Target = t.copyLocation(twin.Target)
	}
	t.Edges = append(t.Edges, twin)
}

// copyLocation adds a copy of a location with the edges that leave it.
func (t *Template) copyLocation(l int) int {
	twin := t.Locations[l]
	twin.Invariant = slices.Clone(twin.Invariant)
	for _, e := range t.Edges {
		if e.Source == l {
			e.Source = len(t.Locations)
			t.Edges = append(t.Edges, e.clone())
		}
	}
	t.Locations = append(t.Locations, twin)
	return len(t.Locations) - 1
}

func (g *Generator) unfold(_ *Network, t *Template) {
	k := g.IntN(len(t.Edges))
	twin := t.copyLocation(t.Edges[k].Target)
	t.Edges[k].Target = twin
}

// addWeakerTwin adds a choice that another edge already offers.
func (g *Generator) addWeakerTwin(n *Network, t *Template) {
	twin := g.anyEdge(t).clone()
	if twin.Guard = append(twin.Guard, g.guardAtom(n, twin.Select)); g.oneIn(2) {
		twin.Target = t.copyLocation(twin.Target)
	}
	t.Edges = append(t.Edges, twin)
}

// restateInvariant adds to a guard what the source, or perhaps the target, demands.
func (g *Generator) restateInvariant(_ *Network, t *Template) {
	e := g.anyEdge(t)
	e.Guard = append(e.Guard, t.Locations[pick(g, e.Source, e.Target)].Invariant...)
}

func (g *Generator) swapClocks(n *Network, _ *Template) {
	x, y := constant(g.IntN(n.Clocks)), constant(g.IntN(n.Clocks))
	swap := func(name *Number) {
		switch *name {
		case x:
			*name = y
		case y:
			*name = x
		}
	}
	for _, a := range n.atoms() {
		if a.timed() {
			swap(&a.A)
			swap(&a.B)
		}
	}
	for _, e := range n.edges() {
		for i := range e.Updates {
			if e.Updates[i].Clock {
				swap(&e.Updates[i].Target)
			}
		}
	}
}

// addClock leaves room for the one that [System.TimeLock] adds.
func (n *Network) addClock() (Number, bool) {
	if n.Clocks == maxClocks-1 {
		return Number{}, false
	}
	n.Clocks++
	return constant(n.Clocks - 1), true
}

// duplicateClock adds a clock that is set along with another and is sometimes read
// in its place.
func (g *Generator) duplicateClock(n *Network, _ *Template) {
	x := constant(g.IntN(n.Clocks))
	twin, ok := n.addClock()
	if !ok {
		return
	}
	for _, e := range n.edges() {
		for i, u := range slices.Backward(slices.Clone(e.Updates)) {
			if u.Clock && u.Target == x {
				e.Updates = slices.Insert(e.Updates, i, Update{true, twin, u.Value})
			}
		}
	}
	for _, a := range n.atoms() {
		if a.timed() && a.A == x && g.oneIn(2) {
			a.A = twin
		}
	}
}

// replaceUrgency stops time in an urgent location with a new clock instead.
func (g *Generator) replaceUrgency(n *Network, t *Template) {
	l := slices.IndexFunc(t.Locations, func(l Location) bool { return l.Urgent })
	if l < 0 {
		return
	}
	x, ok := n.addClock()
	if !ok {
		return
	}
	location := &t.Locations[l]
	location.Urgent, location.Invariant = false, append(location.Invariant, Atom{Kind: clock, A: x, Sign: "<="})
	for i := range t.Edges {
		if e := &t.Edges[i]; e.Target == l {
			e.Updates = append(e.Updates, Update{Clock: true, Target: x})
		}
	}
}

func (g *Generator) shuffleEdges(_ *Network, t *Template) {
	g.Shuffle(len(t.Edges), func(i, j int) { t.Edges[i], t.Edges[j] = t.Edges[j], t.Edges[i] })
}

func (g *Generator) editAtom(n *Network, t *Template) {
	atoms := n.atoms()
	if len(atoms) == 0 {
		g.editEdge(n, t)
		return
	}
	a := pick(g, atoms...)
	if other, ok := map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}[a.Sign]; ok && g.oneIn(2) {
		a.Sign = other
	} else if a.Bound.Plus > 0 && g.oneIn(2) {
		a.Bound.Plus--
	} else {
		a.Bound.Plus++
	}
}

func (g *Generator) editEdge(n *Network, t *Template) {
	switch e := g.anyEdge(t); g.IntN(7) {
	case 0:
		e.Source = g.IntN(len(t.Locations))
	case 1:
		e.Target = g.IntN(len(t.Locations))
	case 2:
		e.Sync = g.sync(n, e.Select)
	case 3:
		e.Guard = append(e.Guard, g.guardAtom(n, e.Select))
	case 4:
		e.Guard = e.Guard[min(1, len(e.Guard)):]
	case 5:
		e.Updates = append(e.Updates, g.update(n, e.Select))
	default:
		e.Updates = e.Updates[min(1, len(e.Updates)):]
	}
}

func (g *Generator) editLocation(n *Network, t *Template) {
	t.Locations[g.IntN(len(t.Locations))] = g.location(n)
}

func (g *Generator) editEdgeList(n *Network, t *Template) {
	if k := g.IntN(len(t.Edges)); len(t.Edges) > 1 && g.oneIn(2) {
		t.Edges = slices.Delete(t.Edges, k, k+1)
	} else {
		t.Edges = append(t.Edges, g.edge(n, g.IntN(len(t.Locations)), g.IntN(len(t.Locations))))
	}
}

func (g *Generator) editSystem(n *Network, _ *Template) {
	switch c := &n.Channels[g.IntN(len(n.Channels))]; g.IntN(4) {
	case 0:
		c.Broadcast = !c.Broadcast
	case 1:
		c.Urgent = !c.Urgent
	case 2:
		c.Priority = g.IntN(3) - 1
	default:
		n.Processes[len(n.Processes)-1].Priority++
	}
}
