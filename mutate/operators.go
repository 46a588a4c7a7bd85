package mutate

import (
	"fmt"
	"slices"
	"strings"

	"muppa/uppaal/compile"
)

// An Operator is one kind of fault.
type Operator struct {
	Name    string
	Summary string
	Groups  []string // besides "all"

	needs, muppaalNeeds string // what a model lacks if there is no site
	global              bool   // it also edits the declarations outside templates
	prepare             func(*target) error
	sites               func(*target) sites
}

// Operators lists the operators. Those of the group "default" apply unless
// others are named.
func Operators() []Operator {
	const (
		anEdge      = "an edge"
		aComparison = "a clock comparison in a guard or invariant"
		aGuard      = "a guard that compares a clock by <, <=, >= or >"
		twoPlaces   = "an edge and two locations"
	)
	op := func(name, groups, summary, needs, muppaalNeeds string, find func(*target) sites) Operator {
		return Operator{Name: name, Summary: summary, Groups: strings.Fields(groups), needs: needs, muppaalNeeds: muppaalNeeds, sites: find}
	}
	tad := op("tad", "default paper structure", "add an edge with an output", "a location", "two locations that no synchronising edge joins", addEdges)
	tad.prepare = (*target).chooseOutput
	chn := op("chn", "sync", "make a channel broadcast, urgent or plain", "a channel", "", changeChannels)
	chn.global = true
	return []Operator{
		op("tmi", "default paper structure", "remove an edge", anEdge, "an edge with an input (c?)", removeEdges),
		tad,
		op("smi", "default paper structure", "remove a location and its edges", "a location besides the initial one",
			"a location, not the initial one, that an input (c?) enters", removeLocations),
		op("smi-nr", "paper structure", "as smi, where no single tmi does the same", "a location that stays reachable without any one edge into it",
			"a location that an input (c?) enters and that stays reachable without any one edge into it", removeSharedLocations),
		op("cxl", "default paper timing", "raise a clock bound by 1", aComparison,
			"a guard with a lower bound on an input (c?), or an upper bound on another edge", shiftClockBounds(+1)),
		op("cxs", "default paper timing", "lower a clock bound by 1", aComparison,
			"a guard with an upper bound on an input (c?), or a lower bound on another edge", shiftClockBounds(-1)),
		op("ccn", "default paper timing", "negate a clock comparison in a guard", "a guard that compares a clock", aGuard, negateComparisons),
		op("cmp", "timing data", "change a comparison (< to <= and the like)", "a comparison in a guard or invariant", "", changeComparisons),
		op("src", "structure", "change the source of an edge", twoPlaces, "", changeSources),
		op("tgt", "structure", "change the target of an edge", twoPlaces, "", changeTargets),
		op("snk", "structure", "send an edge to a new sink", anEdge, "", sendToSink),
		op("rsa", "timing", "add a clock reset", "an edge that leaves one of the template's clocks alone", "", addResets),
		op("rsr", "timing", "remove a clock reset", "an assignment to a clock on an edge", "", removeResets),
		op("inv", "timing", "remove an invariant", "an invariant", "", removeInvariants),
		op("urg", "timing", "make a location urgent, committed or plain", "a location", "", changeUrgency),
		op("act", "sync", "change the action of an edge", "two different synchronisations", "", changeActions),
		op("syn", "sync", "remove a synchronisation", "an edge with a synchronisation", "", removeSyncs),
		chn,
		op("icb", "data", "change an integer comparison by 1", "a comparison of integers in a guard or invariant", "", shiftIntegerBounds),
		op("iac", "data", "change an assigned constant by 1", "an assignment of a constant to an integer or clock", "", shiftAssignedConstants),
	}
}

// choose returns the operators that the names stand for, in their usual order.
func choose(names []string) ([]*Operator, error) {
	if len(names) == 0 {
		names = []string{"default"}
	}
	all, known := Operators(), []string{"all"}
	for _, op := range all {
		known = append(append(known, op.Name), op.Groups...)
	}
	wanted := map[string]bool{}
	for _, name := range names {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no operator or group %q%s", name, compile.Suggestion(name, known))
		}
		wanted[name] = true
	}
	var chosen []*Operator
	for i, op := range all {
		if wanted["all"] || wanted[op.Name] || slices.ContainsFunc(op.Groups, func(g string) bool { return wanted[g] }) {
			chosen = append(chosen, &all[i])
		}
	}
	return chosen, nil
}
