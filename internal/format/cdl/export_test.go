package cdl

import (
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/beevik/etree"
)

// Render returns what write, which is an observer's WriteUPPAAL or WriteSVG, writes.
func Render(tb testing.TB, write func(io.Writer) error) string {
	tb.Helper()
	var b strings.Builder
	if err := write(&b); err != nil {
		tb.Fatal(err)
	}
	return b.String()
}

func readXML(t *testing.T, text string) *etree.Element {
	t.Helper()
	doc := etree.NewDocument()
	if err := doc.ReadFromString(text); err != nil {
		t.Fatal(err)
	}
	return doc.Root()
}

func texts(root *etree.Element, path string) []string {
	var all []string
	for _, e := range root.FindElements(path) {
		all = append(all, e.Text())
	}
	return all
}

// automaton is as much of a UPPAAL template as observers and reference automata use.
type automaton struct {
	initial, reject string
	transitions     map[trigger][]transition
}

type trigger struct{ source, sync string }

type transition struct {
	target string
	guard  []string // clock, operator and number, for each conjunct
	resets []string
}

func readAutomaton(t *testing.T, text string) automaton {
	template := readXML(t, text).SelectElement("template")
	ref := func(e *etree.Element, tag string) string { return e.SelectElement(tag).SelectAttrValue("ref", "") }
	a := automaton{
		initial:     ref(template, "init"),
		reject:      template.FindElement("location[name='reject']").SelectAttrValue("id", ""),
		transitions: map[trigger][]transition{},
	}
	for _, e := range template.SelectElements("transition") {
		labels := map[string]string{}
		for _, l := range e.SelectElements("label") {
			labels[l.SelectAttrValue("kind", "")] = l.Text()
		}
		on := trigger{ref(e, "source"), labels["synchronisation"]}
		a.transitions[on] = append(a.transitions[on], transition{
			target: ref(e, "target"),
			guard:  strings.Fields(strings.ReplaceAll(labels["guard"], "&&", "")),
			resets: strings.Fields(strings.ReplaceAll(labels["assignment"]+",", "= 0,", "")),
		})
	}
	return a
}

func (a automaton) enabled(on trigger, now instant, resetAt map[string]instant) []transition {
	return slices.DeleteFunc(slices.Clone(a.transitions[on]), func(tr transition) bool {
		for conjunct := range slices.Chunk(tr.guard, 3) {
			n, _ := strconv.Atoi(conjunct[2])
			d, operator := now-resetAt[conjunct[0]]-instant(2*n), conjunct[1]
			if d < 0 && operator[0] != '<' || d > 0 && operator[0] != '>' || d == 0 && len(operator) == 1 {
				return true
			}
		}
		return false
	})
}

// rejects also checks that exactly one transition receives each event of the alphabet.
func (a automaton) rejects(t *testing.T, o *Observer, tr trace) bool {
	location, resetAt := a.initial, map[string]instant{}
	for _, occ := range tr.word {
		if !o.alphabet.has(occ.event) {
			continue
		}
		on := trigger{location, o.events[occ.event].Name + "?"}
		enabled := a.enabled(on, occ.at, resetAt)
		if len(enabled) != 1 {
			t.Fatalf("%v enables %v", on, enabled)
		}
		location = enabled[0].target
		for _, clock := range enabled[0].resets {
			resetAt[clock] = occ.at
		}
	}
	for _, silent := range a.enabled(trigger{source: location}, tr.end, resetAt) {
		location = silent.target
	}
	return location == a.reject
}

func TestUPPAALModelsHaveTheMeaning(t *testing.T) {
	t.Parallel()
	rng, fired := rand.New(rand.NewPCG(3, 3)), map[string]int{}
	small := Combinations("]1..2]")
	for i := range 200 {
		c := pick(rng, small)
		if i%2 == 0 {
			c = randomCombination(rng)
		}
		p := MustProperty(t, c.Events, c.Pattern)
		o := p.Observer()
		if len(o.States) > 12 {
			continue // its reference has a location for each order of the events
		}
		for _, model := range []string{Render(t, o.WriteUPPAAL), ReferenceUPPAAL(p, o.Alphabet())} {
			a := readAutomaton(t, model)
			walk(t, rng, c, p, 60, func(tr trace) bool { return a.rejects(t, o, tr) }, fired)
		}
	}
	requireEveryRule(t, fired)
}

func TestUPPAALNamesAvoidClashes(t *testing.T) {
	o := MustProperty(t, []string{"int", "reject", "ck", "start", "s1", "unused"},
		"all [int, reject, ck] leads-to [0..1] an [start, s1]").Observer()
	nta := readXML(t, Render(t, o.WriteUPPAAL))
	_, channels, _ := strings.Cut(nta.SelectElement("declaration").Text(), "\n")
	for _, c := range []struct{ got, want string }{
		{strings.NewReplacer("broadcast chan ", "", "\n", "").Replace(channels), "int_;reject_;ck;start;s1;"},
		{nta.FindElement("template/declaration").Text(), "clock ck_;"},
		{strings.Join(texts(nta, "template/location/name"), " "), "start_ s1_ s2 inter reject"},
		{nta.SelectElement("system").Text(), "system P;"},
		{nta.FindElement("queries/query/formula").Text(), "A[] not P.reject"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestSVGShowsEveryEdge(t *testing.T) {
	o := MustProperty(t, exampleEvents, "an [a, b] immediately (x) leads-to ]1..5] r").Observer()
	svg := readXML(t, Render(t, o.WriteSVG))
	for class, want := range map[string]string{
		"state":      "init|inter|reject",
		"event":      "a, b|r|a, b|x|r",
		"guard":      "ck > 5|ck <= 1",
		"assignment": "ck := 0|ck := 0",
	} {
		if got := strings.Join(texts(svg, fmt.Sprintf("text[@class='%s']", class)), "|"); got != want {
			t.Errorf("%s labels %q, want %q", class, got, want)
		}
	}
	if got := len(svg.FindElements("polyline[@class='reject']")); got != 3 {
		t.Errorf("%d arrows into reject, want 3", got)
	}
}

func TestLabelsStayApartAndInside(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(4, 4))
	for range 30 {
		c := randomCombination(rng)
		o := MustProperty(t, c.Events, c.Pattern).Observer()
		for _, arrows := range [][]*arrow{o.svgArrows(), o.uppaalArrows(o.uppaalNames())} {
			d := o.layOut(arrows)
			var boxes []image.Rectangle
			for _, p := range d.states {
				boxes = append(boxes, image.Rect(p.x, p.y, p.x, p.y).Inset(-stateRadius))
			}
			for _, a := range arrows {
				at := a.labels[0].at
				boxes = append(boxes, image.Rect(at.x, at.y, at.x+a.width(), at.y+textHeight))
			}
			for i, box := range boxes {
				if !box.In(image.Rect(0, 0, d.size.x, d.size.y)) || slices.ContainsFunc(boxes[:i], box.Overlaps) {
					t.Fatalf("%s: %v overlaps another box or leaves the picture", c.Pattern, box)
				}
			}
		}
	}
}
