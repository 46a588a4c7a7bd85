package oracle

import (
	"fmt"
	"strconv"
	"strings"
)

// XML returns the network as a UPPAAL model.
func (n Network) XML() string {
	var b strings.Builder
	fmt.Fprintf(&b, "<nta>\n<declaration>%s</declaration>\n", escape(n.declarations()))
	for i, t := range n.Templates {
		fmt.Fprintf(&b, "<template><name>T%d</name>\n", i)
		for k, l := range t.Locations {
			fmt.Fprintf(&b, `<location id="id%d"><name>L%[1]d</name>%s`, k, label("invariant", n.conjunction(l.Invariant)))
			if l.Urgent {
				b.WriteString("<urgent/>")
			} else if l.Committed {
				b.WriteString("<committed/>")
			}
			b.WriteString("</location>\n")
		}
		b.WriteString("<init ref=\"id0\"/>\n")
		for _, e := range t.Edges {
			fmt.Fprintf(&b, "<transition><source ref=\"id%d\"/><target ref=\"id%d\"/>%s</transition>\n", e.Source, e.Target, n.labels(e))
		}
		b.WriteString("</template>\n")
	}
	fmt.Fprintf(&b, "<system>%s</system>\n</nta>\n", escape(n.system()))
	return b.String()
}

func escape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "&", "&amp;"), "<", "&lt;")
}

func label(kind, text string) string {
	if text == "" {
		return ""
	}
	return `<label kind="` + kind + `">` + escape(text) + "</label>"
}

func (n Network) declarations() string {
	var b strings.Builder
	if n.ClockArray {
		fmt.Fprintf(&b, "clock x[%d]; ", n.Clocks)
	} else {
		for x := range n.Clocks {
			fmt.Fprintf(&b, "clock x%d; ", x)
		}
	}
	for v, initial := range n.Variables {
		fmt.Fprintf(&b, "int[0,%d] v%d = %d; ", maxValue, v, initial)
	}
	levels := [3][]string{1: {"default"}}
	for i, c := range n.Channels {
		if c.Urgent {
			b.WriteString("urgent ")
		}
		if c.Broadcast {
			b.WriteString("broadcast ")
		}
		b.WriteString("chan " + n.channelName(i, strconv.Itoa(c.Size)) + "; ")
		if c.Priority != 0 {
			levels[c.Priority+1] = append(levels[c.Priority+1], fmt.Sprint("c", i))
		}
	}
	var order []string
	for _, level := range levels {
		if level != nil {
			order = append(order, strings.Join(level, ", "))
		}
	}
	if len(order) > 1 {
		b.WriteString("chan priority " + strings.Join(order, " < ") + ";")
	}
	return b.String()
}

func (n Network) system() string {
	instances, line := "", "system "
	for i, p := range n.Processes {
		instances += fmt.Sprintf("P%d = T%d(); ", i, p.Template)
		if i > 0 && p.Priority > n.Processes[i-1].Priority {
			line += " < "
		} else if i > 0 {
			line += ", "
		}
		line += fmt.Sprint("P", i)
	}
	return instances + line + ";"
}

func (n Network) labels(e Edge) string {
	var selection, sync string
	if e.Select > 0 {
		selection = fmt.Sprintf("i : int[0,%d]", e.Select)
	}
	if e.Sync.Direction != "" {
		sync = n.channelName(e.Sync.Channel, e.Sync.Index.String()) + e.Sync.Direction
	}
	var updates []string
	for _, u := range e.Updates {
		target := "v" + u.Target.String()
		if u.Clock {
			target = n.clockName(u.Target)
		}
		updates = append(updates, target+" = "+u.Value.String())
	}
	return label("select", selection) + label("guard", n.conjunction(e.Guard)) +
		label("synchronisation", sync) + label("assignment", strings.Join(updates, ", "))
}

func (n Network) channelName(channel int, index string) string {
	name := "c" + strconv.Itoa(channel)
	if n.Channels[channel].Size > 0 {
		name += "[" + index + "]"
	}
	return name
}

func (n Network) clockName(x Number) string {
	if n.ClockArray {
		return "x[" + x.String() + "]"
	}
	return "x" + x.String()
}

func (n Network) conjunction(atoms []Atom) string {
	var parts []string
	for _, a := range atoms {
		parts = append(parts, n.Text(a))
	}
	return strings.Join(parts, " && ")
}

// Text writes an atom in UPPAAL's language.
func (n Network) Text(a Atom) string {
	var left, inIndex, inBound string
	if a.Divisor != nothing {
		inBound = fmt.Sprintf(" + 0 * (2 / %s)", Number{Base: a.Divisor})
	}
	if n.ClockArray && a.timed() && a.Spelling >= 6 {
		inIndex, inBound = inBound, ""
	}
	switch a.Kind {
	case inside:
		return fmt.Sprintf("P%s.L%s", a.A, a.B)
	case value:
		return a.A.String()
	case data:
		left = a.A.String()
	case quotient:
		left = "2 / " + a.A.String()
	case clock:
		left = n.clockName(a.A)
	case diagonal:
		left = n.clockName(a.A) + " - " + n.clockName(a.B)
	}
	left = strings.Replace(left, "]", inIndex+"]", 1)
	text := fmt.Sprint(left, " ", a.Sign, " ", a.Bound, inBound)
	if a.Else != nothing {
		spellings := [...]string{"(%s || %s)", "(!(%s) imply %s)", "!(!(%s) && !(%s))", "(forall (k : int[0,1]) %s or %s)"}
		text = fmt.Sprintf(spellings[a.Spelling%len(spellings)], text, fmt.Sprintf("2 / %s == 2", Number{Base: a.Else}))
	}
	if a.If != nothing {
		return fmt.Sprintf("(%s == 1 imply %s)", Number{Base: a.If}, text)
	}
	return text
}

func (x Number) String() string {
	if x.Base == nothing {
		return strconv.Itoa(x.of(0))
	}
	text := "i"
	if x.Base >= firstVariable {
		text = fmt.Sprint("v", int(x.Base-firstVariable))
	}
	if x.Plus != 0 {
		text = fmt.Sprintf("(%s%+d)", text, x.Plus)
	}
	if x.Modulus != 0 {
		text = fmt.Sprintf("(%s %% %d)", text, x.Modulus)
	}
	return text
}
