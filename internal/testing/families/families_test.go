package families

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
)

type family struct {
	name     string
	generate func(size, scale int) ([]byte, error)
	// At size 40.
	templates, locations, edges int
	mark                        string
}

func allFamilies() []family {
	controller := func(size, scale int) ([]byte, error) { return Controller(size, scale, 1) }
	return []family{
		{"Fischer", Fischer, 1, 4, 5, "const int N = 40;"},
		{"ScalarFischer", ScalarFischer, 1, 4, 5, "typedef scalar[N] id_t;"},
		{"TrainGate", TrainGate, 2, 8, 11, "const int N = 40;"},
		{"CSMACD", CSMACD, 2, 6, 12, "const int N = 40;"},
		{"Controller", controller, 1, 40, 60, "system Controller;"},
	}
}

func (f family) text(t *testing.T, scale int) string {
	t.Helper()
	data, err := f.generate(40, scale)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t *testing.T, text string) *etree.Document {
	t.Helper()
	doc := etree.NewDocument()
	if err := doc.ReadFromString(text); err != nil {
		t.Fatal(err)
	}
	return doc
}

func ref(parent *etree.Element, tag string) string {
	return parent.SelectElement(tag).SelectAttrValue("ref", "")
}

// distances gives, for each location that edges lead to from the initial one, how many it takes.
func distances(template *etree.Element) map[string]int {
	next := map[string][]string{}
	for _, e := range template.SelectElements("transition") {
		next[ref(e, "source")] = append(next[ref(e, "source")], ref(e, "target"))
	}
	queue := []string{ref(template, "init")}
	distance := map[string]int{queue[0]: 0}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, to := range next[queue[0]] {
			if _, seen := distance[to]; !seen {
				distance[to] = distance[queue[0]] + 1
				queue = append(queue, to)
			}
		}
	}
	return distance
}

func TestSizes(t *testing.T) {
	for _, f := range allFamilies() {
		t.Run(f.name, func(t *testing.T) {
			text := f.text(t, 1)
			if !strings.Contains(text, f.mark) {
				t.Errorf("no %q in the model", f.mark)
			}
			doc := parse(t, text)
			for path, want := range map[string]int{
				"/nta/template": f.templates, "//location[@x][@y]": f.locations, "//transition": f.edges,
			} {
				if got := len(doc.FindElements(path)); got != want {
					t.Errorf("%s: got %d, want %d", path, got, want)
				}
			}
			for _, template := range doc.FindElements("//template") {
				reached := distances(template)
				for _, l := range template.SelectElements("location") {
					if _, ok := reached[l.SelectAttrValue("id", "")]; !ok {
						t.Errorf("no path to %s", l.SelectElement("name").Text())
					}
				}
			}
		})
	}
}

func TestScaleMultipliesClockConstantsOnly(t *testing.T) {
	// A clock constant is a named constant other than N, or a literal bound on a clock.
	constant := regexp.MustCompile(`(\b([A-MO-Z]|[A-Z_]{2,}) =|\b[xyz] &[lg]t;=?) \d+`)
	for _, f := range allFamilies() {
		plain, scaled := f.text(t, 1), f.text(t, 1000)
		if plain == scaled || constant.ReplaceAllString(plain, "${0}000") != scaled {
			t.Errorf("%s at scale 1000 is not the model at scale 1 with larger clock constants", f.name)
		}
	}
}

func TestSameArgumentsGiveSameModel(t *testing.T) {
	for _, f := range allFamilies() {
		if first, second := f.text(t, 1), f.text(t, 1); first != second {
			t.Errorf("%s differs between two calls", f.name)
		}
	}
	if bytes.Equal(controllerXML(t, 40, 1), controllerXML(t, 40, 2)) {
		t.Error("Controller ignores its seed")
	}
}

func TestBadArguments(t *testing.T) {
	for _, f := range allFamilies() {
		for _, args := range [][2]int{{1, 1}, {-3, 1}, {maxLocations + 1, 1}, {4, 0}, {4, maxScale + 1}} {
			if _, err := f.generate(args[0], args[1]); err == nil || !strings.Contains(err.Error(), f.name) {
				t.Errorf("%s%v: got error %v, want one that names the family", f.name, args, err)
			}
		}
	}
}

func controllerXML(t *testing.T, locations int, seed uint64) []byte {
	t.Helper()
	data, err := Controller(locations, 1, seed)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestControllerShape(t *testing.T) {
	for _, n := range []int{2, 3, 7, 40, 400, 4000} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			template := parse(t, string(controllerXML(t, n, uint64(n)))).FindElement("//template")
			edges := template.SelectElements("transition")
			if got := len(template.SelectElements("location")); got != n || len(edges) != n*3/2 {
				t.Errorf("got %d locations and %d edges, want %d and %d", got, len(edges), n, n*3/2)
			}

			var depths []int
			for _, d := range distances(template) {
				depths = append(depths, d)
			}
			if len(depths) != n || slices.Max(depths) > 60 {
				t.Errorf("%d locations lie within %d edges, want all within 60", len(depths), slices.Max(depths))
			}

			offers := map[[2]string]bool{}
			for _, e := range edges {
				offers[[2]string{ref(e, "source"), e.FindElement("label[@kind='synchronisation']").Text()}] = true
			}
			if clashes := len(edges) - len(offers); clashes > 1+len(edges)/50 || (n == 4000 && clashes == 0) {
				t.Errorf("%d of %d edges repeat an action of their source, want a few", clashes, len(edges))
			}
		})
	}
}
