package export

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"muppa/dbm"
	"muppa/dedup"
	"muppa/internal/engine/explore"
	"muppa/internal/format/text"
	"muppa/ta"
)

// TChecker returns a model as one TChecker process with no variables. Two models
// with corresponding readings are bisimilar exactly when their processes are.
//
// tck-compare sees only delays and events, and takes only resets to 0 and guards
// on single clocks. So what is observed becomes self-loops, a second reading a
// second branch from an instant first location, and the rest part of the
// locations. Events have the same names in every file.
func TChecker(ctx context.Context, model ta.Model, budget explore.Budget) ([]byte, error) {
	p := &process{clockNames: model.Network.Clocks}
	branched := len(model.Readings) > 1
	if branched {
		p.locations = append(p.locations, location{note: "chooses the reading", frozen: true})
	}
	for i, reading := range model.Readings {
		reach := explore.NewReach(ctx, ta.NewSystem(model.Network, reading), nil, explore.Usual, budget)
		if err := reach.Run(); err != nil {
			return nil, err
		}
		if reach.Root == nil {
			if i == 0 {
				return nil, dedup.ErrNoInitialState
			}
			continue // under a later reading that is just another behaviour
		}
		if branched {
			p.edges = append(p.edges, edge{to: len(p.locations), event: "reading." + strconv.Itoa(i+1)})
		}
		if err := unfold(ctx, p, reach, budget.OrDefault()); err != nil {
			return nil, err
		}
	}
	return p.text(model.Readings[0].Observations), nil
}

// A process is a timed automaton that TChecker can read. It starts in location 0.
type process struct {
	clockNames []string
	locations  []location
	edges      []edge
}

type location struct {
	note      string
	invariant box
	frozen    bool
}

type edge struct {
	from, to int
	event    string
	guard    box
	resets   []ta.Reset // to 0, whatever their values
}

// instant is the clock that keeps time from passing in frozen locations.
const instant = "instant"

func (p *process) text(observations []ta.Observation) []byte {
	compared, events, freezes := map[dbm.Clock]bool{}, map[string]bool{}, false
	for _, l := range p.locations {
		l.invariant.markClocks(compared)
		freezes = freezes || l.frozen
	}
	for _, e := range p.edges {
		e.guard.markClocks(compared)
		events[e.event] = true
	}
	out := []byte(TCheckerHead)
	for _, o := range observations {
		out = fmt.Appendf(out, "#   %s\n", text.OneLine(o.Name))
	}
	out = append(out, "system:model\n"...)
	for _, x := range slices.Sorted(maps.Keys(compared)) {
		out = fmt.Appendf(out, "clock:1:%s # %s\n", clockName(x), text.OneLine(p.clockNames[x]))
	}
	if freezes || len(compared) == 0 { // TChecker's zones need a clock
		out = append(out, "clock:1:"+instant+"\n"...)
	}
	for _, event := range slices.Sorted(maps.Keys(events)) {
		out = fmt.Appendf(out, "event:%s\n", event)
	}
	out = append(out, "process:P\n"...)
	for i, l := range p.locations {
		var attributes []string
		if i == 0 {
			attributes = append(attributes, "initial:")
		}
		invariant := l.invariant.comparisons()
		if l.frozen {
			invariant = append(invariant, instant+"<=0")
		}
		attributes = withAttribute(attributes, "invariant", invariant, " && ")
		out = fmt.Appendf(out, "location:P:l%d{%s} # %s\n", i, strings.Join(attributes, " : "), text.OneLine(l.note))
	}
	for _, e := range p.edges {
		var resets []string
		for _, r := range e.resets {
			if compared[r.Clock] {
				resets = append(resets, clockName(r.Clock)+"=0")
			}
		}
		if p.locations[e.to].frozen && !p.locations[e.from].frozen {
			resets = append(resets, instant+"=0")
		}
		attributes := withAttribute(withAttribute(nil, "provided", e.guard.comparisons(), " && "), "do", resets, "; ")
		out = fmt.Appendf(out, "edge:P:l%d:l%d:%s{%s}\n", e.from, e.to, e.event, strings.Join(attributes, " : "))
	}
	return out
}

func withAttribute(attributes []string, key string, parts []string, separator string) []string {
	if len(parts) == 0 {
		return attributes
	}
	return append(attributes, key+":"+strings.Join(parts, separator))
}

func clockName(x dbm.Clock) string { return "x" + strconv.Itoa(int(x)) }

// actionEvent names the event of an action, as in "out.go".
func actionEvent(r *ta.Reading, a ta.Action) string {
	raised := escape(strings.TrimPrefix(r.ActionText(a), a.String()))
	if a.Kind == ta.Tau || a.Kind == ta.Error {
		return a.String() + raised
	}
	return [...]string{ta.Handshake: "sync.", ta.Output: "out.", ta.Input: "in."}[a.Kind] + escape(a.Channel.Value()) + raised
}

// valueEvent names the event that shows the value of an observation, as in "is.3.n".
func valueEvent(name string, v ta.Value) string {
	return "is." + strings.Replace(v.String(), "-", "minus", 1) + "." + escape(name)
}

// escape writes the bytes that TChecker's names cannot hold as a dot and two hex
// digits, so that different texts stay different.
func escape(name string) string {
	var out []byte
	for _, c := range []byte(name) {
		if c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, ".%02x", c)
		}
	}
	return string(out)
}

// TCheckerHead is how every file from [TChecker] starts.
const TCheckerHead = "# Written by muppa. Compare it only with files that observe the same:\n#   delays and actions\n"
