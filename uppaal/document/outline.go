package document

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
)

// An element says where an XML element lies in the source, which etree does not.
type element struct {
	xml.StartElement
	start, end               int
	contentStart, contentEnd int // both equal to end for <a/>
	children                 []*element
	text                     string // of a label
}

// outline returns the root element of a source, or why and where it is malformed.
func outline(source io.Reader) (*element, error) {
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = alreadyDecoded
	open := []*element{{}}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		}
		if err == nil && len(open) > maxDepth+1 {
			err = fmt.Errorf("elements are nested more than %d deep", maxDepth)
		}
		if err != nil {
			line, column := decoder.InputPos()
			return nil, fmt.Errorf("line %d, column %d: %s", line, column, xmlCause(err))
		}
		end, top := int(decoder.InputOffset()), open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{StartElement: token, start: start, contentStart: end}
			top.children, open = append(top.children, e), append(open, e)
		case xml.CharData:
			if top.Name.Local == "label" && len(top.children) == 0 {
				top.text += string(token)
			}
		case xml.EndElement:
			top.contentEnd, top.end, open = start, end, open[:len(open)-1]
		}
	}
}

func xmlCause(err error) string {
	var syntax *xml.SyntaxError
	switch {
	case !errors.As(err, &syntax):
		return err.Error()
	case syntax.Msg == "unexpected EOF":
		return "the file is cut short"
	default:
		return "malformed XML: " + syntax.Msg
	}
}

// all returns the children with one of the tags.
func (e *element) all(tags ...string) []*element {
	var found []*element
	for _, child := range e.children {
		if slices.Contains(tags, child.Name.Local) {
			found = append(found, child)
		}
	}
	return found
}

// last returns the last child with one of the tags, or nil.
func (e *element) last(tags ...string) *element {
	for _, child := range slices.Backward(e.children) {
		if slices.Contains(tags, child.Name.Local) {
			return child
		}
	}
	return nil
}

func (e *element) labels(kind string) []*element {
	return slices.DeleteFunc(e.all("label"), func(label *element) bool {
		return !slices.Contains(label.Attr, xml.Attr{Name: xml.Name{Local: "kind"}, Value: kind})
	})
}
