package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/beevik/etree"
)

// readQueries reads one formula for each query. Text that would be left out is an
// error, since a requirement must not go unchecked in silence.
func (d *Document) readQueries(list *etree.Element) error {
	if list.SelectElement("formula") != nil {
		return errors.New("a <formula> stands outside any <query>")
	}
	for query := range list.SelectElementsSeq("query") {
		d.Queries = append(d.Queries, childText(query, "formula"))
		if expect := query.SelectElement("expect"); expect != nil && expect.SelectAttrValue("outcome", "") == "failure" {
			d.MeantToFail = append(d.MeantToFail, childText(query, "formula"))
		}
		formulas := query.SelectElements("formula")
		switch {
		case len(formulas) > 1 || query.SelectElement("query") != nil:
			return fmt.Errorf("query %d holds more than one formula: give each a <query> of its own", len(d.Queries))
		case len(formulas) == 1 && slices.ContainsFunc(formulas[0].Child, isMarkup):
			return fmt.Errorf("query %d: its formula holds XML markup: write < as &lt;", len(d.Queries))
		}
	}
	return nil
}

// isMarkup reports whether a token ends the text of its element.
func isMarkup(t etree.Token) bool {
	switch t.(type) {
	case *etree.CharData, *etree.Comment:
		return false
	default:
		return true
	}
}
