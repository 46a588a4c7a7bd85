// Package document reads UPPAAL's XML files and writes edited copies of them.
//
// A [Document] holds the texts of a model, not yet parsed. An [Edit] is written
// as splices into the original bytes, so that a mutant keeps everything that it
// does not mean to change, understood or not.
package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/beevik/etree"

	"muppa/internal/format/text"
	"muppa/ta"
)

// A Document is a UPPAAL file. It must not be changed.
type Document struct {
	Path          string
	Declaration   string
	Instantiation string
	System        string
	Templates     []*Template
	Charts        []string // the names of live sequence charts
	Queries       []string // an empty one is a heading
	MeantToFail   []string // the queries whose expect element has the outcome failure

	source  []byte
	outline func() (*element, error)
}

// A Template is an automaton with parameters.
type Template struct {
	Name        string
	Parameters  string
	Declaration string
	Initial     int // None if the file gives none
	Locations   []Location
	Edges       []Edge
	Dropped     []DroppedLabel
}

// A Location is a location or branchpoint of a template.
type Location struct {
	ID          string
	Name        string // may be empty
	Invariant   string
	Urgency     ta.Urgency
	Branchpoint bool
	Position    Point
}

// An Edge joins two locations of a template, given by their positions in it.
type Edge struct {
	Source, Target int
	Labels
	Nails []Point
}

// Labels are the texts on an edge that bear on behaviour.
type Labels struct{ Select, Guard, Sync, Update string }

// A Point is a position in UPPAAL's editor.
type Point struct {
	X, Y  int
	Known bool
}

// Title returns the location's name, or the one that UPPAAL makes up for it.
func (l *Location) Title() string {
	if l.Name == "" {
		return "_" + l.ID
	}
	return l.Name
}

const (
	maxDepth = 64      // ten times the depth of UPPAAL's own elements
	maxTags  = 1 << 22 // bounds the memory of the tree
)

// Parse reads a document from the bytes of a file. The path is for messages.
func Parse(path string, data []byte) (*Document, error) {
	return ParseContext(context.Background(), path, data)
}

// ParseContext is [Parse], but gives up when the context ends.
func ParseContext(ctx context.Context, path string, data []byte) (*Document, error) {
	start, end := declaredEncoding(data)
	d := &Document{Path: path, source: text.Decode(data, string(data[start:end]))}
	d.outline = sync.OnceValues(func() (*element, error) { return outline(bytes.NewReader(d.source)) })
	if err := d.read(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

// declaredEncoding finds the name of the encoding in the XML declaration.
func declaredEncoding(data []byte) (start, end int) {
	declaration, _, _ := bytes.Cut(data[:min(len(data), 128)], []byte("?>"))
	before, after, found := bytes.Cut(declaration, []byte("encoding"))
	quote := bytes.IndexAny(after, `"'`)
	if !found || quote < 0 || !bytes.Contains(before, []byte("<?xml")) {
		return 0, 0
	}
	start = len(declaration) - len(after) + quote + 1
	return start, start + max(0, bytes.IndexByte(declaration[start:], after[quote]))
}

// alreadyDecoded is the charset reader for a source that [text.Decode] has read.
func alreadyDecoded(_ string, r io.Reader) (io.Reader, error) { return r, nil }

// An interruptible reader fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	return r.Reader.Read(p)
}

func (d *Document) read(ctx context.Context) error {
	switch content := bytes.TrimSpace(d.source); {
	case len(content) == 0:
		return errors.New("the file is empty")
	case content[0] != '<' && bytes.Contains(content, []byte("process")) && bytes.Contains(content, []byte("system")):
		return errors.New("this is UPPAAL's .xta format: open it in UPPAAL and save it as XML")
	case content[0] != '<':
		return errors.New("not a UPPAAL model: the file is not XML")
	case bytes.Count(content, []byte("<")) > maxTags:
		return fmt.Errorf("more than the limit of %d XML tags", maxTags)
	}
	tree := etree.NewDocument()
	tree.ReadSettings = etree.ReadSettings{CharsetReader: alreadyDecoded, MaxDepth: maxDepth, PreserveDuplicateAttrs: true}
	if _, err := tree.ReadFrom(interruptible{ctx, bytes.NewReader(d.source)}); err != nil {
		_, located := outline(interruptible{ctx, bytes.NewReader(d.source)}) // etree knows no line numbers
		return cmp.Or(context.Cause(ctx), located, err)
	}
	root := tree.Root()
	if root == nil {
		return errors.New("the file ends before its first element")
	}
	if root.Tag != "nta" {
		return fmt.Errorf("not a UPPAAL model: its root element is <%s>, not <nta>", root.Tag)
	}
	return d.readRoot(root)
}

func (d *Document) readRoot(root *etree.Element) error {
	for e := range root.ChildElementsSeq() {
		switch e.Tag {
		case "declaration":
			d.Declaration = e.Text()
		case "instantiation":
			d.Instantiation = e.Text()
		case "system":
			d.System = e.Text()
		case "lsc":
			d.Charts = append(d.Charts, strings.TrimSpace(childText(e, "name")))
		case "queries":
			if err := d.readQueries(e); err != nil {
				return err
			}
		case "template":
			t, err := readTemplate(e)
			if err != nil {
				return fmt.Errorf("template %s: %w", t.Name, err)
			}
			d.Templates = append(d.Templates, t)
		}
	}
	if len(d.Templates) == 0 {
		return errors.New("the model has no template")
	}
	return nil
}

func childText(e *etree.Element, tag string) string {
	if child := e.SelectElement(tag); child != nil {
		return child.Text()
	}
	return ""
}

func readTemplate(e *etree.Element) (*Template, error) {
	t := &Template{Name: strings.TrimSpace(childText(e, "name")), Initial: None}
	ids := make(map[string]int, len(e.Child)/4)
	var transitions []*etree.Element
	for child := range e.ChildElementsSeq() {
		switch child.Tag {
		case "parameter":
			t.Parameters = child.Text()
		case "declaration":
			t.Declaration = child.Text()
		case "transition":
			transitions = append(transitions, child)
		case "location", "branchpoint":
			l := readLocation(child)
			l.Invariant = t.readLabel(child, DroppedLabel{Index: len(t.Locations), Kind: "invariant"})
			if _, twice := ids[l.ID]; twice {
				return t, fmt.Errorf("two locations have the id %q", l.ID)
			}
			ids[l.ID], t.Locations = len(t.Locations), append(t.Locations, l)
		}
	}
	var err error
	if e.SelectElement("init") != nil { // UPPAAL saves a template that is unfinished
		if t.Initial, err = reference(e, "init", ids); err != nil {
			return t, fmt.Errorf("the initial location: %w", err)
		}
	}
	t.Edges = make([]Edge, len(transitions))
	for i, transition := range transitions {
		if t.Edges[i], err = readEdge(transition, ids); err != nil {
			return t, fmt.Errorf("edge %d: %w", i+1, err)
		}
		for _, kind := range labelKinds() {
			*t.Edges[i].label(kind) = t.readLabel(transition, DroppedLabel{Edge: true, Index: i, Kind: kind})
		}
	}
	return t, nil
}

func reference(e *etree.Element, tag string, ids map[string]int) (int, error) {
	child := e.SelectElement(tag)
	if child == nil {
		return 0, fmt.Errorf("<%s> is missing", tag)
	}
	id := child.SelectAttrValue("ref", "")
	l, ok := ids[id]
	if !ok {
		return 0, fmt.Errorf("<%s> refers to %q, which is no location of the template", tag, id)
	}
	return l, nil
}

func readLocation(e *etree.Element) Location {
	l := Location{ID: e.SelectAttrValue("id", ""), Branchpoint: e.Tag == "branchpoint", Position: position(e)}
	for child := range e.ChildElementsSeq() {
		switch child.Tag {
		case "name":
			l.Name = strings.TrimSpace(child.Text())
		case "urgent":
			l.Urgency = max(l.Urgency, ta.Urgent)
		case "committed":
			l.Urgency = ta.Committed
		}
	}
	return l
}

func readEdge(e *etree.Element, ids map[string]int) (edge Edge, err error) {
	if edge.Source, err = reference(e, "source", ids); err != nil {
		return edge, err
	}
	if edge.Target, err = reference(e, "target", ids); err != nil {
		return edge, err
	}
	for nail := range e.SelectElementsSeq("nail") {
		edge.Nails = append(edge.Nails, position(nail))
	}
	return edge, nil
}

// labelKinds returns the kinds of [Labels] in UPPAAL's order.
func labelKinds() [4]string { return [...]string{"select", "guard", "synchronisation", "assignment"} }

// Text returns the label of one of UPPAAL's four kinds.
func (l *Labels) Text(kind string) string { return *l.label(kind) }

func (l *Labels) label(kind string) *string {
	for i, label := range [...]*string{&l.Select, &l.Guard, &l.Sync, &l.Update} {
		if labelKinds()[i] == kind {
			return label
		}
	}
	return nil
}

func position(e *etree.Element) Point {
	x, y := e.SelectAttr("x"), e.SelectAttr("y")
	if x == nil || y == nil {
		return Point{}
	}
	px, errX := strconv.Atoi(x.Value)
	py, errY := strconv.Atoi(y.Value)
	return Point{px, py, errX == nil && errY == nil}
}

// Mentions reports whether a word occurs anywhere in the file, even inside another.
func (d *Document) Mentions(word string) bool { return bytes.Contains(d.source, []byte(word)) }

// EdgeTitle names an edge for people, as in "edge 3 (Appr -> Cross)".
func (t *Template) EdgeTitle(i int) string {
	e := &t.Edges[i]
	return fmt.Sprintf("edge %d (%s -> %s)", i+1, t.Locations[e.Source].Title(), t.Locations[e.Target].Title())
}
