package compile_test

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"muppa/dbm"
	"muppa/ta"
	"muppa/uppaal/compile"
	"muppa/uppaal/document"
)

// A model has a template P with one edge from A to B, and a template Idle.
type model struct {
	global, params, local, system   string
	choice, guard, sync, update     string
	invariant                       string // of B
	insideTemplate, beforeTheSystem string // XML
}

func (m model) compile() (*compile.Program, error) {
	q := html.EscapeString
	doc, err := document.Parse("m.xml", fmt.Appendf(nil, `<nta><declaration>%s</declaration>
<template><name>P</name><parameter>%s</parameter><declaration>%s</declaration>
<location id="a"><name>A</name></location><location id="b"><name>B</name><label kind="invariant">%s</label></location>%s<init ref="a"/>
<transition><source ref="a"/><target ref="b"/><label kind="select">%s</label><label kind="guard">%s</label>
<label kind="synchronisation">%s</label><label kind="assignment">%s</label></transition></template>
<template><name>Idle</name><location id="a"/><init ref="a"/></template>%s<system>%s</system></nta>`,
		q(m.global), q(m.params), q(m.local), q(m.invariant), m.insideTemplate, q(m.choice), q(m.guard), q(m.sync), q(m.update),
		m.beforeTheSystem, q(cmp.Or(m.system, "system P;"))))
	if err != nil {
		return nil, err
	}
	return new(compile.Cache).Compile(doc)
}

// program compiles a model that must be fit for analysis.
func (m model) program(tb testing.TB) *compile.Program {
	tb.Helper()
	p, err := m.compile()
	if err == nil {
		err = p.Unsupported(&ta.Reading{})
	}
	if err != nil {
		tb.Fatalf("%+v\n%v", m, err)
	}
	return p
}

// steps describes each first move by its action, and the variables and clocks that it changes.
func (m model) steps(tb testing.TB) string {
	tb.Helper()
	network := m.program(tb).Network
	system := ta.NewSystem(network, &ta.Reading{Open: network.Processes() == 1})
	initial, _ := system.Initial()
	var steps []string
	for _, move := range initial.Moves() {
		if move.Action.Kind == ta.Error {
			steps = append(steps, move.Fault.String())
			continue
		}
		var words []string
		if move.Action.Kind != ta.Tau {
			words = append(words, move.Action.String())
		}
		for i, value := range system.State(move.Target).Variables() {
			if v := network.Variables[i]; value != v.Initial {
				words = append(words, fmt.Sprint(v.Name, "=", value))
			}
		}
		for _, r := range move.Resets {
			words = append(words, fmt.Sprint(network.Clocks[r.Clock], "=", r.Value))
		}
		steps = append(steps, strings.Join(words, " "))
	}
	return strings.Join(steps, " | ")
}

// enabled lists the values from 0 to 6 of the first clock at which P can move,
// while every other clock is 2.
func (m model) enabled(tb testing.TB) (values string) {
	tb.Helper()
	point, _ := ta.NewSystem(m.program(tb).Network, &ta.Reading{Open: true}).Start()
	point.Clocks.Delay(dbm.Units(2))
	for x := range int64(7) {
		point.Clocks[1] = dbm.Units(x)
		if slices.ContainsFunc(point.State.Moves(), func(move ta.Move) bool { return point.Enables(&move) }) {
			values += fmt.Sprint(x)
		}
	}
	return values
}
