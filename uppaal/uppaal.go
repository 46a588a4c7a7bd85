// Package uppaal loads UPPAAL models, from release 3.x to 5.
//
// The stages have packages of their own: document reads and edits the XML,
// syntax parses the language, and compile checks it and builds a network of
// package ta. This one joins them.
package uppaal

import (
	"context"
	"fmt"

	"muppa/internal/format/text"
	"muppa/uppaal/compile"
	"muppa/uppaal/document"
)

// A Model is a checked document with its network.
type Model = compile.Program

// An Error is a fault in a model, with its place. Several may be joined.
type Error = compile.Error

// Unsupported says that a valid model cannot be analysed exactly, and why.
type Unsupported = compile.Unsupported

// A Loader loads models, and shares the work on those with equal declarations.
// The zero value is ready to use, from many goroutines.
type Loader struct{ cache compile.Cache }

// Load loads the model in a file.
func (l *Loader) Load(path string) (*Model, error) { return l.LoadContext(context.Background(), path) }

// LoadContext is [Loader.Load], but gives up when the context ends. The error then
// wraps its cause.
func (l *Loader) LoadContext(ctx context.Context, path string) (*Model, error) {
	data, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return l.ParseContext(ctx, path, data)
}

// Parse loads a model from the bytes of a file. The path is for messages.
func (l *Loader) Parse(path string, data []byte) (*Model, error) {
	return l.ParseContext(context.Background(), path, data)
}

// ParseContext is [Loader.Parse], but gives up when the context ends. The error then
// wraps its cause.
func (l *Loader) ParseContext(ctx context.Context, path string, data []byte) (*Model, error) {
	doc, err := document.ParseContext(ctx, path, data)
	if err != nil {
		return nil, err
	}
	model, err := l.cache.CompileContext(ctx, doc)
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("%s: %w", path, context.Cause(ctx))
	}
	return model, err
}

// Load loads the model in a file.
func Load(path string) (*Model, error) { return new(Loader).Load(path) }

// Parse loads a model from the bytes of a file. The path is for messages.
func Parse(path string, data []byte) (*Model, error) { return new(Loader).Parse(path, data) }
