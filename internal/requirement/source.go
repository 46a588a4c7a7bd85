package requirement

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"muppa/uppaal/compile"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// A File is a query file that has been read. The zero value holds no query.
type File struct{ Path, Text string }

// queries returns the queries of the file, or an error if it hides one.
func (f File) queries() ([]compile.Source, error) {
	spans := syntax.SplitQueries(f.Text)
	if fault := syntax.HiddenQuery(f.Text, spans); fault != nil {
		return nil, compile.Source{File: f.Path, Text: f.Text}.ErrorAt(fault)
	}
	var sources []compile.Source
	line, read := 0, 0
	for _, span := range spans {
		line, read = line+strings.Count(f.Text[read:span.Start], "\n"), span.Start
		column := utf8.RuneCountInString(f.Text[strings.LastIndexByte(f.Text[:read], '\n')+1 : read])
		sources = append(sources, compile.Source{File: f.Path, Text: span.In(f.Text), Line: line, Column: column})
	}
	return sources, nil
}

// formulas returns the queries inside a model, and an error for each that hides another.
func formulas(doc *document.Document) ([]compile.Source, error) {
	var sources []compile.Source
	var errs []error
	for i, formula := range doc.Queries {
		// XML keeps a carriage return that is written as &#13;, and it ends a // comment.
		source := compile.Source{File: doc.Path, Place: fmt.Sprint("query ", i+1), Text: strings.ReplaceAll(strings.ReplaceAll(formula, "\r\n", "\n"), "\r", "\n")}
		if fault := syntax.HiddenQuery(source.Text, []syntax.Span{{End: len(source.Text)}}); fault != nil {
			errs = append(errs, source.ErrorAt(fault))
		} else if !syntax.IsBlank(source.Text) {
			sources = append(sources, source)
		}
	}
	return sources, errors.Join(errs...)
}
