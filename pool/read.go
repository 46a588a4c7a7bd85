package pool

import (
	"context"
	"errors"
	"slices"

	"muppa/internal/engine/parallel"
	"muppa/internal/requirement"
	"muppa/ta"
	"muppa/uppaal"
	"muppa/uppaal/compile"
)

// ReadOptions steer [Read].
type ReadOptions struct {
	Base string // the model that the files are mutants of; a folder from muppa knows it

	// A folder remembers its scope, which fills the fields that the given one leaves
	// empty. These two keep a field empty.
	WholeSystem bool // run no process alone
	Observing   bool // compare more than delays and actions

	Jobs     int
	Progress func(done, total int)
}

// Read reads a pool from files and folders. A file that cannot be compared
// does not stop it: its member has an Err. So has every file that is left when
// the context ends.
func Read(ctx context.Context, paths []string, scope Scope, o ReadOptions) (*Pool, error) {
	l, err := listFiles(paths, o.Base == "")
	if err != nil {
		return nil, err
	}
	l.dropRepeats()
	scope, err = recall(scope, l.memories, o)
	if err != nil {
		return nil, err
	}
	p, err := l.read(ctx, scope, o)
	if err != nil {
		return nil, err
	}
	p.Scope, p.manifests = scope, l.manifests
	return p, nil
}

// A reader loads files batch by batch, and keeps of each only how it differs from
// the others.
type reader struct {
	*listing
	ReadOptions
	loader       uppaal.Loader
	scope        requirement.Scope
	requirements *requirement.Set
	origin       *ta.Network
	loaded       []loaded
}

// loaded is what is needed of a file once the whole pool is known.
type loaded struct {
	number            int // in the set of requirements
	unsupportedClosed error
}

const (
	batchSize     = 512
	consensusSize = 15
)

func (l *listing) read(ctx context.Context, scope Scope, o ReadOptions) (*Pool, error) {
	r := &reader{listing: l, ReadOptions: o, scope: scope.internal(), requirements: requirement.NewSet(scope.internal())}
	base, err := l.loadBase(parallel.WithGrace(ctx), &r.loader, o.Base)
	if err != nil {
		return nil, err
	}
	l.name()
	if r.loaded = make([]loaded, len(l.members)); base != nil {
		if r.requirements, err = base.requirements(scope); err != nil {
			return nil, err
		}
		r.origin = base.Network
	}
	for start := 0; start < len(l.members); start += batchSize {
		if err := r.readBatch(ctx, start, l.members[start:min(start+batchSize, len(l.members))], base == nil); err != nil {
			return nil, err
		}
	}
	return r.pool(base)
}

func (r *reader) readBatch(ctx context.Context, start int, members []Member, ownQueries bool) error {
	models := make([]*Model, len(members))
	progress := func(done, _ int) {
		if r.Progress != nil {
			r.Progress(start+done, len(r.members))
		}
	}
	stopped := parallel.Each(ctx, r.Jobs, len(members), progress, func(_ *struct{}, i int) error {
		models[i], members[i].Err = r.load(ctx, members[i].Path, ownQueries)
		if models[i] != nil && r.origin != nil {
			members[i].Model.Network = models[i].Network.Rebase(r.origin)
		}
		return nil
	})
	if r.origin == nil {
		r.origin = consensus(models)
	}
	for i, m := range models {
		member := &members[i]
		if m == nil {
			if member.Err == nil {
				member.Err = unread{stopped}
			}
			continue
		}
		if member.Model.Network == nil {
			member.Model.Network = m.Network.Rebase(r.origin)
		}
		if ownQueries {
			if err := r.requirements.AddOwn(m.Model, m.sibling); err != nil {
				return err
			}
		}
		r.loaded[start+i] = loaded{r.requirements.AddModel(m.Model), m.Unsupported(&ta.Reading{})}
	}
	return nil
}

// unread is the error of a file that the run did not get to.
type unread struct{ error }

func (u unread) Unwrap() error { return u.error }

func (r *reader) load(ctx context.Context, path string, ownQueries bool) (*Model, error) {
	m, err := load(ctx, &r.loader, path, ownQueries && !r.noSibling[path])
	if cause := context.Cause(ctx); cause != nil && errors.Is(err, cause) {
		return nil, unread{cause}
	}
	if err != nil {
		return nil, err
	}
	reading, err := r.scope.Reading(m.Model)
	if err == nil {
		err = m.Unsupported(reading)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// consensus returns what some of the models, spread over all, have in common.
func consensus(models []*Model) *ta.Network {
	models = slices.DeleteFunc(slices.Clone(models), func(m *Model) bool { return m == nil })
	if len(models) == 0 {
		return nil
	}
	if len(models) <= 2 {
		return models[0].Network
	}
	var samples []*ta.Network
	for i := 0; i < len(models); i += 1 + len(models)/consensusSize {
		samples = append(samples, models[i].Network)
	}
	return ta.Consensus(samples)
}

func (r *reader) pool(base *Model) (*Pool, error) {
	p := &Pool{Base: base, Members: r.members, requirements: r.requirements}
	if len(r.requirements.Models()) == 0 {
		p.Comparison.Observed = []string{}
		return p, r.misnamedProcess()
	}
	if base == nil {
		if err := r.requirements.AddScope(); err != nil {
			return nil, err
		}
	}
	c := requirement.NewComparer(r.requirements)
	first, err := c.First()
	if base != nil {
		if p.BaseModel = first; err != nil {
			return nil, err
		}
	}
	p.Comparison = comparisonOf(c.Describe(first))
	for i, l := range r.loaded {
		if member := &p.Members[i]; member.Err == nil {
			member.Model.Readings, member.Err = c.Readings(l.number)
			if c.Closed() {
				member.Err = l.unsupportedClosed
			}
		}
	}
	return p, nil
}

// misnamedProcess returns the error of a file that lacks the scope's process. If no
// file has it, the fault is in the name.
func (r *reader) misnamedProcess() error {
	for _, m := range r.members {
		if fault := (*compile.Error)(nil); errors.As(m.Err, &fault) && fault.Place == requirement.ProcessPlace {
			return m.Err
		}
	}
	return nil
}
