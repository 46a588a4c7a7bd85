package mutate

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"muppa/internal/format/text"
	"muppa/uppaal"
	"muppa/uppaal/compile"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// A target is a template to mutate, or the declarations outside templates.
type target struct {
	*document.Template
	*subject
	index     int // of the template; document.Global or document.SystemSection
	processes int
	slug      string
	slugs     []string // of the locations
	syncs     []*syntax.Sync
}

// A subject is what the targets of a model share.
type subject struct {
	ctx     context.Context
	model   *uppaal.Model
	options Options
	fresh   map[string]string // names, by stem

	undirected func() bool // some synchronisation has neither ! nor ?
	passings   func() *passings

	output  string        // the label that TAD adds
	declare document.Edit // and what declares its channel
}

func newTargets(ctx context.Context, model *uppaal.Model, o Options) ([]*target, error) {
	templates := model.Document.Templates
	names := []string{"global", "system"}
	for _, t := range templates {
		names = append(names, t.Name)
	}
	named := o.templates()
	for _, name := range named {
		if !slices.Contains(names[2:], name) {
			return nil, fmt.Errorf("the model has no template %q%s", name, compile.Suggestion(name, names[2:]))
		}
	}
	var targets []*target
	s, slugs := &subject{ctx: ctx, model: model, options: o, fresh: map[string]string{}}, slugsOf(names)
	s.undirected, s.passings = sync.OnceValue(func() bool { return hasUndirectedSync(model.Document) }), sync.OnceValue(s.findPassings)
	for i, index := range [...]int{document.Global, document.SystemSection} {
		targets = append(targets, &target{Template: &document.Template{}, subject: s, index: index, slug: slugs[i]})
	}
	for i, t := range templates {
		if slices.Contains(named, t.Name) && model.Instances(i) == 0 {
			return nil, fmt.Errorf("the system line has no process of the template %q, so its mutants would change nothing", t.Name)
		}
		if model.Instances(i) > 0 && (len(named) == 0 || slices.Contains(named, t.Name)) {
			targets = append(targets, s.target(i, slugs[2+i]))
		}
	}
	return targets, nil
}

func (s *subject) target(index int, slug string) *target {
	t := &target{Template: s.model.Document.Templates[index], subject: s, index: index, processes: s.model.Instances(index), slug: slug}
	titles := make([]string, len(t.Locations))
	for i := range t.Locations {
		titles[i] = t.Locations[i].Title()
	}
	t.slugs, t.syncs = slugsOf(titles), make([]*syntax.Sync, len(t.Edges))
	for i, e := range t.Edges {
		t.syncs[i], _ = syntax.ParseSync(e.Sync) // the model has compiled
	}
	return t
}

// maxSlug keeps the id of a second-order mutant within a file name's 255 bytes.
const maxSlug = 28

// slugsOf returns names that are safe in a file name, and differ even where case
// is ignored.
func slugsOf(names []string) []string {
	slugs, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		slug := strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
				return r
			}
			return '_'
		}, name)
		if slug = slug[:min(len(slug), maxSlug)]; taken[strings.ToLower(slug)] {
			slug += "." + strconv.Itoa(i+1)
		}
		slugs[i], taken[strings.ToLower(slug)] = slug, true
	}
	return slugs
}

// freshName returns a name, built on stem, that nothing in the model has.
func (s *subject) freshName(stem string) string {
	if s.fresh[stem] == "" {
		name := stem
		for n := 2; s.model.Document.Mentions(name); n++ {
			name = stem + strconv.Itoa(n)
		}
		s.fresh[stem] = name
	}
	return s.fresh[stem]
}

func (t *target) muppaal() bool { return t.options.Sites == MuppaalSites }

func (t *target) isInput(edge int) bool {
	return t.syncs[edge] != nil && t.syncs[edge].Direction == "?"
}

func edgeID(edge int) string { return "e" + strconv.Itoa(edge+1) }

// withEdge returns the change that alters a copy of an edge.
func (t *target) withEdge(i int, alter func(*document.Edge)) document.Change {
	e := t.Edges[i]
	alter(&e)
	return document.Change{Op: document.SetEdge, Template: t.index, Index: i, Edge: &e}
}

// edgeSite returns the site that alters one edge. Its id ends in suffix.
func (t *target) edgeSite(i int, suffix, what string, alter func(*document.Edge)) site {
	return site{edgeID(i) + suffix, t.EdgeTitle(i) + ": " + text.OneLine(what), document.Edit{t.withEdge(i, alter)}}
}

// locationSite returns the site that alters one location. Its id ends in suffix.
func (t *target) locationSite(i int, suffix, what string, alter func(*document.Location)) site {
	l := t.Locations[i]
	alter(&l)
	edit := document.Edit{{Op: document.SetLocation, Template: t.index, Index: i, Location: &l}}
	return site{t.slugs[i] + suffix, "location " + l.Title() + ": " + text.OneLine(what), edit}
}

// eachEdge numbers the edges.
func (t *target) eachEdge(at func(edge int) (site, bool)) sites { return sites{len(t.Edges), at} }

// parseList parses a label of a model that has compiled. Once the context has ended
// it finds nothing, and [Generate] reports that.
func (s *subject) parseList(label string) []*syntax.Expr {
	list, _ := syntax.ParseListContext(s.ctx, label)
	return list
}
