package mutate

import (
	"fmt"
	"slices"
	"strings"

	"muppa/internal/format/text"
	"muppa/uppaal/document"
)

func removeEdges(t *target) sites {
	return t.eachEdge(func(i int) (site, bool) {
		description := "remove " + t.EdgeTitle(i)
		if t.syncs[i] != nil {
			description += " with " + t.action(i)
		}
		edit := document.Edit{{Op: document.RemoveEdge, Template: t.index, Index: i}}
		return site{edgeID(i), description, edit}, !t.muppaal() || t.isInput(i)
	})
}

// chooseOutput settles what the edges of TAD send on.
func (t *target) chooseOutput() error {
	if channel := t.options.TADAction; channel != "" {
		t.output = strings.TrimSuffix(channel, "!") + "!"
		if _, err := t.model.ApplyContext(t.ctx, t.addEdge(t.Initial, t.Initial).edit); err != nil {
			return fmt.Errorf("--tad-action %s: %w", text.OneLine(channel), err)
		}
		return nil
	}
	if t.declare != nil {
		return nil
	}
	channel, declarations := t.freshName("tad_output"), t.model.Document.Declaration
	line := "broadcast chan " + channel + ";"
	if declarations == "" || strings.HasSuffix(declarations, "\n") {
		declarations += line + "\n"
	} else {
		declarations += "\n" + line
	}
	t.output, t.declare = channel+"!", document.Edit{{Op: document.SetDeclaration, Template: document.Global, Text: declarations}}
	return nil
}

func (t *target) addEdge(from, to int) site {
	e := &document.Edge{Source: from, Target: to, Sync: t.output}
	if at := t.Locations[from].Position; from == to && at.Known {
		const reach = 51 // three squares of UPPAAL's grid
		e.Nails = []document.Point{{X: at.X - reach/2, Y: at.Y - reach, Known: true}, {X: at.X + reach/2, Y: at.Y - reach, Known: true}}
	}
	return site{
		t.slugs[from] + "-" + t.slugs[to],
		"add an edge " + t.Locations[from].Title() + " -> " + t.Locations[to].Title() + " with " + t.output,
		slices.Concat(t.declare, document.Edit{{Op: document.AddEdge, Template: t.index, Index: document.None, Edge: e}}),
	}
}

func addEdges(t *target) sites {
	joined := map[[2]int]bool{}
	for i, e := range t.Edges {
		if t.muppaal() && t.syncs[i] != nil {
			joined[[2]int{e.Source, e.Target}] = true
		}
	}
	return grid(len(t.Locations), len(t.Locations), func(from, to int) (site, bool) {
		return t.addEdge(from, to), !joined[[2]int{from, to}] && !t.Locations[from].Branchpoint && !t.Locations[to].Branchpoint
	})
}

func removeLocations(t *target) sites {
	entered := make([]bool, len(t.Locations))
	for i, e := range t.Edges {
		entered[e.Target] = entered[e.Target] || t.isInput(i)
	}
	return sites{len(t.Locations), func(l int) (site, bool) {
		edit := document.Edit{{Op: document.RemoveLocation, Template: t.index, Index: l}}
		return site{t.slugs[l], "remove location " + t.Locations[l].Title() + " and its edges", edit},
			l != t.Initial && !t.Locations[l].Branchpoint && (!t.muppaal() || entered[l])
	}}
}

func removeSharedLocations(t *target) sites {
	all, targets := removeLocations(t), make([][]int, len(t.Locations))
	entering := make([]int, len(t.Locations))
	for _, e := range t.Edges {
		targets[e.Source] = append(targets[e.Source], e.Target)
		entering[e.Target]++
	}
	return sites{all.size, func(l int) (site, bool) {
		s, ok := all.at(l)
		return s, ok && entering[l] > 1 && waysIn(targets, t.Initial, l) > 1
	}}
}

// waysIn counts the edges into a location that can be reached without passing it.
func waysIn(targets [][]int, initial, location int) (ways int) {
	seen := make([]bool, len(targets))
	seen[initial] = true
	for queue := []int{initial}; len(queue) > 0; queue = queue[1:] {
		for _, next := range targets[queue[0]] {
			if next == location {
				ways++
			} else if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return ways
}

func changeSources(t *target) sites {
	return t.moveEnds("source", func(e *document.Edge) *int { return &e.Source })
}

func changeTargets(t *target) sites {
	return t.moveEnds("target", func(e *document.Edge) *int { return &e.Target })
}

func (t *target) moveEnds(name string, end func(*document.Edge) *int) sites {
	return grid(len(t.Edges), len(t.Locations), func(i, l int) (site, bool) {
		old := *end(&t.Edges[i])
		return t.edgeSite(i, "-"+t.slugs[l], "the "+name+" becomes "+t.Locations[l].Title(), func(e *document.Edge) { *end(e) = l }),
			l != old && !t.Locations[l].Branchpoint && !t.Locations[old].Branchpoint
	})
}

func sendToSink(t *target) sites {
	name, id := t.freshName("Sink"), t.freshName("sink")
	return t.eachEdge(func(i int) (site, bool) {
		sink := &document.Location{ID: id, Name: name, Position: t.Locations[t.Edges[i].Target].Position}
		sink.Position.X, sink.Position.Y = sink.Position.X+51, sink.Position.Y+51
		s := t.edgeSite(i, "", "the target becomes a new location with no edges", func(e *document.Edge) { e.Target = len(t.Locations) })
		s.edit = append(s.edit, document.Change{Op: document.AddLocation, Template: t.index, Index: len(t.Locations), Location: sink})
		return s, true
	})
}
