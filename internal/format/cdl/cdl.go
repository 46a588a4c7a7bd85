// Package cdl reads timed requirements written as CDL property patterns and compiles them to
// observer automata.
//
// A file declares predicates over a model's state, events that the model's steps raise, and
// properties over those events: Response, Precedence, Absence and Existence. The package knows no
// model. It keeps the names that belong to one as text with a position, for the caller to bind.
//
// An observer has one clock and a sink, reject, which it reaches on exactly the traces that violate
// its property. It is built by composition, after Baroudi, Dhaussy and Nait Bahloul, "Formalisation
// d'une approche compositionnelle de patrons de propriétés": the clauses give the states, and each
// option then adds edges into reject, independently of the others.
package cdl

import "fmt"

// Limits on a file. Together they bound the time and memory of everything in this package.
const (
	maxFileSize   = 1 << 20 // bytes
	maxNameLength = 128
	maxEvents     = 64 // a set of events is one machine word
	maxPredicates = 1024
	maxProperties = 256
	maxCombined   = 8    // events of an "all combined" clause, which has a state for each subset
	maxOptions    = 64   // of one property; each visits every state
	maxDepth      = 64   // of a predicate, counting those that it refers to
	maxExpansion  = 2048 // tokens of a predicate, likewise; each reference can double the size
	maxErrors     = 20   // more are noise, and each may search for a near name
)

// File is a CDL file whose own names are all resolved.
type File struct {
	Name string
	// Events are in declaration order. An observer knows an event by its index here, and reads the
	// events of one step in this order.
	Events []Event
	// Properties are those that the cdl units name, or all of them when the file has no unit.
	Properties []*Property
	// Asserts must hold in every reachable state.
	Asserts  []*Predicate
	Warnings []*Error
}

// Errorf returns an error at a position of the file, such as that of a name which the model lacks.
func (f *File) Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{File: f.Name, Line: pos.Line, Column: pos.Column, Cause: fmt.Sprintf(format, args...)}
}

// Error is a problem at one place of a CDL file.
type Error struct {
	File         string
	Line, Column int
	Cause        string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Cause)
}

// Pos is a place in a file. Both numbers start at 1, and columns count characters.
type Pos struct{ Line, Column int }

// Ident is a name and the place where it is written.
type Ident struct {
	Name string
	Pos  Pos
}

// Proc names a process of the model: {P}, or {P}1 with an index.
type Proc struct {
	Ident
	Index    int
	HasIndex bool
}

// Event is something that a discrete step of the model can raise.
type Event struct {
	Ident
	Source Source
}

// Source says which steps raise an event. It is a Becomes, a Sync or an Enters.
type Source interface{ source() }

// Becomes is raised by a step that changes the value of Predicate to Value.
type Becomes struct {
	Predicate *Predicate
	Value     bool
}

// Sync is raised by a step that synchronises on a channel. From, unless nil, must be the sender,
// and To, unless nil, one of the receivers.
type Sync struct {
	Channel  Ident
	Indices  []int
	From, To *Proc
}

// Enters is raised by a step in which Proc takes an edge into Location, even a self-loop.
type Enters struct {
	Proc     Proc
	Location Ident
}

func (Becomes) source() {}
func (Sync) source()    {}
func (Enters) source()  {}
