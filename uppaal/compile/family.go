package compile

import (
	"slices"
	"strings"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// A Family is the programs of a pool, one for each set of declarations. Each reads a
// requirement with its own constants, types and processes. A location that one lacks
// and another has is never occupied in the first. The zero value is empty.
type Family struct {
	Programs []*Program

	numbers   map[declarations]int
	locations map[member]bool
}

// A member is a name in a process.
type member struct{ process, name string }

// declarations are equal for programs in which all names mean the same.
type declarations struct {
	header   *header
	shadowed string // the local variables that a location of the same name hides
}

// Add returns the position in Programs of a program with the declarations of p.
func (f *Family) Add(p *Program) int {
	if f.numbers == nil {
		f.numbers, f.locations = map[declarations]int{}, map[member]bool{}
	}
	key := declarations{header: p.header}
	for _, process := range p.header.processes {
		locations := p.Document.Templates[process.template].Locations
		for l := range locations {
			name := locations[l].Title()
			f.locations[member{process.name, name}] = true
			if process.scope.names[name] != nil {
				key.shadowed += process.name + "." + name + " "
			}
		}
	}
	number, known := f.numbers[key]
	if !known {
		number = len(f.Programs)
		f.numbers[key], f.Programs = number, append(f.Programs, p)
	}
	return number
}

// HasLocation reports whether a process has a location in some program that was added.
func (f *Family) HasLocation(process, location string) bool {
	return f.locations[member{process, location}]
}

// Resolve is [Program.Resolve] for a program of the family.
func (f *Family) Resolve(p *Program, source Source, atoms *Atoms, step func(*Resolver)) error {
	return p.Resolve(source, atoms, func(r *Resolver) {
		r.locations = f.locations
		step(r)
	})
}

// An Observable is something that bisimilar states must agree on.
type Observable struct {
	Name      string
	ByProgram []ta.Observation
}

// A resolution is an expression as one program reads it.
type resolution struct {
	atoms   Atoms
	formula *ta.Formula
	shape   string // two formulas of one shape are the same function of their atoms
}

// resolutions runs a step in each program. The result is nil where it fails.
func (f *Family) resolutions(step func(*Resolver) *ta.Formula) []*resolution {
	all := make([]*resolution, len(f.Programs))
	for i, p := range f.Programs {
		one := new(resolution)
		var shape strings.Builder
		err := f.Resolve(p, Source{}, &one.atoms, func(r *Resolver) {
			if len(f.Programs) > 1 {
				r.shape = &shape
			}
			one.formula = step(r)
		})
		if err == nil {
			one.shape, all[i] = shape.String(), one
		}
	}
	return all
}

// Condition returns what must be observed so that bisimilar states agree on a
// condition, which each program may spell in its own way. That is the atoms that all
// programs have and, if they do not all combine them alike, the condition as a whole.
func (f *Family) Condition(name string, spelt func(*Resolver) *syntax.Expr) []Observable {
	all := f.resolutions(func(r *Resolver) *ta.Formula { return r.Formula(spelt(r)) })
	observables := f.atoms(all, sharedKeys(all))
	if len(shapes(all)) > 1 {
		observables = append(observables, f.whole(name, all)...)
	}
	return observables
}

// Value returns what must be observed so that bisimilar states agree on the value of
// an expression. That is nothing if no program can read it.
func (f *Family) Value(e *syntax.Expr) []Observable {
	mixed := false
	all := f.resolutions(func(r *Resolver) *ta.Formula {
		formula := r.Value(e)
		mixed = mixed || r.mixed(e) && r.foreign == nil
		return formula
	})
	if mixed {
		return f.whole(e.Bare().String(), all)
	}
	return f.atoms(all, sharedKeys(all))
}

func resolved(all []*resolution) []*resolution {
	return slices.DeleteFunc(slices.Clone(all), func(one *resolution) bool { return one == nil })
}

// shapes numbers the shapes that occur.
func shapes(all []*resolution) map[string]int {
	numbers := map[string]int{}
	for _, one := range resolved(all) {
		if _, known := numbers[one.shape]; !known {
			numbers[one.shape] = len(numbers)
		}
	}
	return numbers
}

// keysOf returns the keys of all atoms, each once, and how many resolutions have each.
func keysOf(all []*resolution) (keys []string, uses map[string]int) {
	uses = map[string]int{}
	for _, one := range resolved(all) {
		for _, key := range one.atoms.keys {
			if uses[key] == 0 {
				keys = append(keys, key)
			}
			uses[key]++
		}
	}
	return keys, uses
}

func sharedKeys(all []*resolution) []string {
	keys, uses := keysOf(all)
	readers := len(resolved(all))
	return slices.DeleteFunc(keys, func(key string) bool { return uses[key] < readers })
}

// atoms returns an observable for each key. A program that does not have the atom has
// no verdict that depends on it. It reads the atom as the others do if they agree, so
// that renaming a type tells no models apart, and else lacks it.
func (f *Family) atoms(all []*resolution, keys []string) []Observable {
	observables := make([]Observable, len(keys))
	for k, key := range keys {
		exprs := make([]*syntax.Expr, len(all))
		var agreed *syntax.Expr
		disputed := false
		for i, one := range all {
			if one == nil {
				continue
			}
			if number, has := one.atoms.numbers[key]; has {
				exprs[i] = one.atoms.exprs[number]
				disputed = disputed || agreed != nil && !sameAtom(agreed, exprs[i])
				agreed = exprs[i]
			}
		}
		name := agreed.String()
		if disputed {
			name, agreed = key, nil
		}
		observations := make([]ta.Observation, len(all))
		for i, p := range f.Programs {
			if exprs[i] != nil {
				observations[i] = p.observation(exprs[i])
			} else if agreed != nil {
				observations[i] = p.observation(agreed)
			}
		}
		observables[k] = observable(name, "", observations)
	}
	return observables
}

// sameAtom reports whether two closed expressions are the same. Their texts would not
// tell a location from a variable.
func sameAtom(a, b *syntax.Expr) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Operands(), b.Operands(), sameAtom)
}

// observable names the observations, and gives them one form: an observation that
// compares clocks can only be compared with another that has cases.
func observable(name, aspect string, observations []ta.Observation) Observable {
	timed := slices.ContainsFunc(observations, func(o ta.Observation) bool { return o.Cases != nil })
	for i := range observations {
		o := &observations[i]
		o.Name = name + aspect
		if timed && o.Value != nil {
			o.Value, o.Cases = nil, tested(o.Value)
		}
	}
	return Observable{name, observations}
}

// whole returns the observables that say where each program's formula is true and
// where it has a value at all. Bisimilar states agree on deadlock anyway, so a formula
// that tests for it is observed with each answer to that test.
func (f *Family) whole(name string, all []*resolution) []Observable {
	aspects := map[bool]string{false: "", true: ", given a deadlock"}
	var observables []Observable
	for _, deadlock := range []bool{false, true} {
		holds, defined := make([]ta.Observation, len(all)), make([]ta.Observation, len(all))
		faults, testsDeadlock := false, false
		for i, one := range all {
			if one == nil {
				continue
			}
			t := &truthTable{compiler: f.Programs[i].queryCompiler(), atoms: &one.atoms, deadlock: deadlock}
			if attempt(func() { holds[i], defined[i] = t.observations(one.formula) }) != nil {
				return f.apart(name, all)
			}
			faults, testsDeadlock = faults || !defined[i].Value.IsConst(), testsDeadlock || t.testsDeadlock
		}
		observables = append(observables, observable(name, aspects[deadlock], holds))
		if faults {
			observables = append(observables, observable(name, " is defined"+aspects[deadlock], defined))
		}
		if !testsDeadlock {
			break
		}
	}
	return observables
}

// apart stands in for a formula that is too large to observe whole. It observes every
// atom, and tells programs apart whose formulas differ in shape.
func (f *Family) apart(name string, all []*resolution) []Observable {
	numbers, observations := shapes(all), make([]ta.Observation, len(all))
	for i, one := range all {
		if one != nil {
			observations[i].Value = expr.Number(int64(numbers[one.shape]))
		}
	}
	keys, _ := keysOf(all)
	return append(f.atoms(all, keys), observable("the expansion of "+name, "", observations))
}
