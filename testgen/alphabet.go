package testgen

import (
	"fmt"
	"slices"

	"muppa/internal/format/tron"
	"muppa/ta"
	"muppa/ta/expr"
)

// kinds is a set of [ta.ActionKind].
type kinds uint8

const bothWays kinds = 1<<ta.Output | 1<<ta.Input

// The endings that give an action its direction, in the open reading.
const (
	outputEnding = "_out"
	inputEnding  = "_in"
)

// A label is what a name in a trace stands for. The zero value matches nothing.
type label struct {
	channel expr.Name
	kinds   kinds
}

func (l label) matches(a ta.Action) bool { return a.Channel == l.channel && l.kinds&(1<<a.Kind) != 0 }

// An alphabet translates between the actions of some networks and names in traces.
//
// The plain name of a channel matches it in either direction, as in traces from
// other tools. With an ending it matches one. Endings are written only for a
// channel that is used both ways, so the plain name loses nothing.
type alphabet struct {
	used   []label           // in the order in which they were met
	index  map[expr.Name]int // into used
	labels map[string]label
}

func newAlphabet(networks []*ta.Network, reading *ta.Reading) (*alphabet, error) {
	a := &alphabet{index: map[expr.Name]int{}, labels: map[string]label{}}
	c := collector{alphabet: a, open: reading.Open, seen: map[*ta.Location]bool{}}
	var cache ta.Cache
	for _, n := range networks {
		initial, _ := cache.System(n.Origin(), reading).Initial()
		for p := range ta.ProcessID(n.Processes()) {
			if !reading.Open || p == reading.Process {
				c.process(n, p, initial.Location(p))
			}
		}
	}
	for _, l := range a.used {
		if err := a.define(tron.Identifier(l.channel.Value()), l); err != nil {
			return nil, err
		}
	}
	if !reading.Open {
		return a, nil
	}
	for _, l := range a.used {
		name := tron.Identifier(l.channel.Value())
		for _, err := range [...]error{
			a.define(name+outputEnding, label{l.channel, 1 << ta.Output}),
			a.define(name+inputEnding, label{l.channel, 1 << ta.Input}),
		} {
			// A channel that is used one way can do without its endings.
			if err != nil && l.kinds == bothWays {
				return nil, err
			}
		}
	}
	return a, nil
}

func (a *alphabet) define(name string, l label) error {
	if other, taken := a.labels[name]; taken {
		return fmt.Errorf("the channels %s and %s would both be %s in a trace: rename one", other.channel.Value(), l.channel.Value(), name)
	}
	a.labels[name] = l
	return nil
}

// name returns the name of a visible action, and "" for any other.
func (a *alphabet) name(action ta.Action) string {
	if action.Kind == ta.Tau || action.Kind == ta.Error {
		return ""
	}
	name := tron.Identifier(action.Channel.Value())
	switch {
	case a.used[a.index[action.Channel]].kinds != bothWays:
		return name
	case action.Kind == ta.Output:
		return name + outputEnding
	default:
		return name + inputEnding
	}
}

// names returns all that [alphabet.name] can give, sorted.
func (a *alphabet) names() []string {
	var names []string
	for _, l := range a.used {
		for _, kind := range [...]ta.ActionKind{ta.Handshake, ta.Output, ta.Input} {
			if action := (ta.Action{Kind: kind, Channel: l.channel}); l.matches(action) {
				names = append(names, a.name(action))
			}
		}
	}
	slices.Sort(names)
	return names
}

// A collector finds the channels on the edges that a process's graph leads to.
type collector struct {
	*alphabet
	open   bool
	seen   map[*ta.Location]bool // mutants share most of theirs
	queue  []ta.LocationID
	queued []bool
}

func (c *collector) process(n *ta.Network, p ta.ProcessID, initial ta.LocationID) {
	c.queue, c.queued = c.queue[:0], c.queued[:0]
	c.push(initial)
	for i := 0; i < len(c.queue); i++ {
		location := n.Location(p, c.queue[i])
		fresh := !c.seen[location]
		if fresh {
			c.seen[location] = true
		}
		for _, e := range location.Edges {
			if c.push(e.Target); fresh && e.Sync != nil {
				c.add(e.Sync)
			}
		}
	}
}

func (c *collector) push(l ta.LocationID) {
	for int(l) >= len(c.queued) {
		c.queued = append(c.queued, false)
	}
	if !c.queued[l] {
		c.queued[l], c.queue = true, append(c.queue, l)
	}
}

func (c *collector) add(sync *ta.Sync) {
	kind := ta.Handshake
	if c.open && sync.Send {
		kind = ta.Output
	} else if c.open {
		kind = ta.Input
	}
	for _, channel := range sync.Channels {
		i, known := c.index[channel.Name]
		if !known {
			i, c.used = len(c.used), append(c.used, label{channel: channel.Name})
			c.index[channel.Name] = i
		}
		c.used[i].kinds |= 1 << kind
	}
}
