package rig

import (
	"fmt"
	"strings"

	"muppa/internal/testing/oracle"
)

// Symmetric draws a model of three like processes P(me) over the scalar set id_t, with
// the locations L0 to L2 and a clock x each, and a global flag[id_t] and last.
func Symmetric(g *oracle.Generator) string {
	oneOf := func(choices ...string) string { return choices[g.IntN(len(choices))] }
	lines := []string{"P"}
	for i := range 3 + g.IntN(4) {
		from, to := i, (i+1)%3
		if i >= 3 {
			from, to = g.IntN(3), g.IntN(3)
		}
		guard := oneOf("true", "true", "x >= 1", "x > 2", "x < 2", "x == 1") + " && " +
			oneOf("true", "true", "true", "last == me", "last != me", "!flag[last]", "!flag[i]", "forall (j : id_t) !flag[j]")
		sync := oneOf("", "", "", "", "all!", "all?", "to[i]!", "to[me]?")
		update := oneOf("x = 0", "x = 0", "n = 0") + ", " + oneOf("n = 0", "last = me", "last = i", "flag[me] = true", "flag[me] = false", "flag[i] = !flag[me]")
		lines = append(lines, fmt.Sprintf("L%d -> L%d; i : id_t; %s; %s; %s", from, to, guard, sync, update))
	}
	for l := range 3 {
		lines = append(lines, fmt.Sprintf("L%d: %s", l, oneOf("true", "true", "x <= 2", "x < 3", "urgent")))
	}
	const declarations = "typedef scalar[3] id_t; id_t last; bool flag[id_t]; int[0,1] n; broadcast chan all; chan to[id_t];"
	xml := Sketch(declarations, "P", strings.Join(lines, "\n"))
	return strings.Replace(xml, "<name>P</name>", "<name>P</name><parameter>const id_t me</parameter><declaration>clock x;</declaration>", 1)
}
