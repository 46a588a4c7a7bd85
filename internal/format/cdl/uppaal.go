package cdl

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// WriteUPPAAL writes the observer as a UPPAAL model: one template, a broadcast channel for each event
// of its alphabet, and the query that the location reject is never reached.
//
// Every location receives every event at every clock value, and none has an invariant, so the template
// never blocks a model that it joins. A deadline such as ck > 5 has no first instant at which to force
// its edge. So the edge is only enabled, and every event past the deadline leads to reject too. Two
// observers with one alphabet are then strongly timed bisimilar, with reject observed, exactly when
// they reject the same traces.
func (o *Observer) WriteUPPAAL(w io.Writer) error {
	n := o.uppaalNames()
	arrows := o.uppaalArrows(n)
	d := o.layOut(arrows)

	doc := etree.NewDocument()
	doc.CreateProcInst("xml", `version="1.0" encoding="utf-8"`)
	doc.CreateDirective(`DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' ` +
		`'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'`)
	nta := doc.CreateElement("nta")
	var channels strings.Builder
	channels.WriteString("// The events of " + o.Name + ". If one step raises several, send them in this order.\n")
	for event := range o.alphabet.members() {
		channels.WriteString("broadcast chan " + n.channels[event] + ";\n")
	}
	nta.CreateElement("declaration").SetText(channels.String())

	template := nta.CreateElement("template")
	template.CreateElement("name").SetText(n.template)
	template.CreateElement("declaration").SetText("clock " + n.clock + ";")
	for state, p := range d.states {
		location := template.CreateElement("location")
		location.CreateAttr("id", locationID(state))
		place(location, p)
		name := point{p.x + padding, p.y - 2*textHeight}
		place(location.CreateElement("name"), name).SetText(n.locations[state])
		if caption := o.caption(state); caption != "" {
			addLabel(location, label{"comments", caption, point{name.x, name.y - textHeight}})
		}
	}
	template.CreateElement("init").CreateAttr("ref", locationID(o.Initial))
	for _, a := range arrows {
		addTransition(template, a)
	}

	nta.CreateElement("system").SetText("system " + n.template + ";")
	query := nta.CreateElement("queries").CreateElement("query")
	query.CreateElement("formula").SetText(fmt.Sprintf("A[] not %s.%s", n.template, n.locations[o.Reject]))
	query.CreateElement("comment").SetText("Property " + o.Name + " holds.")
	return writeXML(w, doc)
}

func (o *Observer) uppaalArrows(n uppaalNames) []*arrow {
	var arrows []*arrow
	add := func(from int, b Branch, sync string) {
		a := &arrow{from: from, to: b.To}
		a.label("guard", b.Guard.guard(n.clock))
		a.label("synchronisation", sync)
		if b.Reset {
			a.label("assignment", n.clock+" = 0")
		}
		arrows = append(arrows, a)
	}
	for state := range o.States {
		if late, ok := o.Deadline(state); ok {
			add(state, Branch{Guard: late, To: o.Reject}, "")
		}
		for event := range o.alphabet.members() {
			for _, b := range o.Step(state, event) {
				add(state, b, n.channels[event]+"?")
			}
		}
	}
	return arrows
}

func addTransition(template *etree.Element, a *arrow) {
	transition := template.CreateElement("transition")
	transition.CreateElement("source").CreateAttr("ref", locationID(a.from))
	transition.CreateElement("target").CreateAttr("ref", locationID(a.to))
	for _, l := range a.labels {
		addLabel(transition, l)
	}
	for _, p := range a.bends {
		place(transition.CreateElement("nail"), p)
	}
}

func addLabel(parent *etree.Element, l label) {
	e := parent.CreateElement("label")
	e.CreateAttr("kind", l.kind)
	place(e, l.at).SetText(l.text)
}

func locationID(state int) string { return "id" + strconv.Itoa(state) }

func place(e *etree.Element, p point) *etree.Element {
	e.CreateAttr("x", strconv.Itoa(p.x))
	e.CreateAttr("y", strconv.Itoa(p.y))
	return e
}

func writeXML(w io.Writer, doc *etree.Document) error {
	doc.WriteSettings.CanonicalText = true
	doc.IndentTabs()
	_, err := doc.WriteTo(w)
	return err
}

// uppaalNames are the identifiers of an exported model. All differ, and none is reserved.
type uppaalNames struct {
	template, clock string
	channels        []string // by event
	locations       []string // by state
}

// uppaalReserved holds UPPAAL's keywords and predeclared names, but for those that CDL reserves too.
const uppaalReserved = `after_update assign before_update bool branchpoint break broadcast case chan clock
	commit committed const continue control deadlock default do double dynamic else exists exit for forall
	foreach gantt guard hybrid if imply import init int IO location meta numOf priority probability process
	progress Pr rate return scalar select simulate spawn state string struct sum switch system trans typedef
	urgent void while xor
	int8_t uint8_t int16_t uint16_t int32_t INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX UINT16_MAX
	INT32_MIN INT32_MAX FLT_MIN FLT_MAX DBL_MIN DBL_MAX M_PI M_PI_2 M_PI_4 M_E M_LOG2E M_LOG10E M_LN2 M_LN10
	M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2
	abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim
	fint floor fma fmax fmin fmod fpclassify hypot ilogb isfinite isinf isnan isnormal isunordered ldexp
	lgamma ln log log10 log1p log2 logb nextafter pow random round signbit sin sinh sqrt tan tanh tgamma trunc`

// uppaalNames keeps each name if it can, and else appends underscores. The user's names come before
// ours, except for reject, which queries rely on.
func (o *Observer) uppaalNames() uppaalNames {
	taken := strings.Fields(uppaalReserved)
	free := func(name string) string {
		for slices.Contains(taken, name) {
			name += "_"
		}
		taken = append(taken, name)
		return name
	}
	n := uppaalNames{channels: make([]string, len(o.events)), locations: make([]string, len(o.States))}
	n.locations[o.Reject] = free(o.States[o.Reject])
	n.template = free(o.Name)
	for event := range o.alphabet.members() {
		n.channels[event] = free(o.events[event].Name)
	}
	n.clock = free(clockName)
	for state, name := range o.States {
		switch {
		case state == o.Initial:
			n.locations[state] = free("start") // init is a keyword
		case o.seen[state] != 0:
			n.locations[state] = free("s" + name)
		case state != o.Reject:
			n.locations[state] = free(name)
		}
	}
	return n
}
