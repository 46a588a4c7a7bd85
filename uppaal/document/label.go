package document

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"muppa/uppaal/syntax"
)

// A DroppedLabel is a label that UPPAAL ignores, since a later one has its kind.
type DroppedLabel struct {
	Edge  bool // else it is on a location
	Index int  // of the edge or location
	Kind  string
	Text  string
}

// combine returns what the labels of one kind amount to, and those that play no part
// although they say something. Empty labels are skipped, selects add up, and of any
// others the last counts.
func combine(kind string, texts []string) (text string, dropped []string) {
	if len(texts) == 1 {
		return texts[0], nil
	}
	said := slices.DeleteFunc(slices.Clone(texts), syntax.IsBlank)
	switch {
	case len(said) == 0:
		return "", nil
	case kind == "select":
		return strings.Join(said, "\n, "), nil // a label may end in a comment
	default:
		return said[len(said)-1], said[:len(said)-1]
	}
}

// readLabel returns the text of one kind of label, and notes those that are dropped
// as being in the same place as the given one.
func (t *Template) readLabel(e *etree.Element, place DroppedLabel) string {
	var texts []string
	for child := range e.ChildElementsSeq() {
		if child.Tag == "label" && child.SelectAttrValue("kind", "") == place.Kind {
			texts = append(texts, child.Text())
		}
	}
	text, dropped := combine(place.Kind, texts)
	for _, place.Text = range dropped {
		t.Dropped = append(t.Dropped, place)
	}
	return text
}
