package mutate

import (
	"slices"
	"strings"

	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// action returns the synchronisation of an edge that has one, in one spelling.
func (t *target) action(edge int) string {
	return t.syncs[edge].Channel.String() + t.syncs[edge].Direction
}

func changeActions(t *target) sites {
	var actions, names []string
	known := map[string]bool{}
	for i, sync := range t.syncs {
		if sync != nil && !known[t.action(i)] {
			known[t.action(i)], actions = true, append(actions, t.action(i))
			names = append(names, sync.Channel.String()+map[string]string{"!": "_out", "?": "_in"}[sync.Direction])
		}
	}
	slugs := slugsOf(names)
	return grid(len(t.Edges), len(actions), func(i, k int) (site, bool) {
		if t.syncs[i] == nil || t.action(i) == actions[k] {
			return site{}, false
		}
		return t.edgeSite(i, "-"+slugs[k], t.action(i)+" becomes "+actions[k], func(e *document.Edge) { e.Sync = actions[k] }), true
	})
}

func removeSyncs(t *target) sites {
	return t.eachEdge(func(i int) (site, bool) {
		if t.syncs[i] == nil {
			return site{}, false
		}
		return t.edgeSite(i, "", "remove "+t.action(i), func(e *document.Edge) { e.Sync = "" }), true
	})
}

func channelType(urgent, broadcast bool) string {
	return map[bool]string{true: "urgent "}[urgent] + map[bool]string{true: "broadcast "}[broadcast] + "chan"
}

func changeChannels(t *target) sites {
	type channel struct {
		decl     *syntax.Decl
		position int
	}
	text, concerns := t.model.Document.DeclarationOf(t.index), t.concerns()
	decls, _, _ := syntax.ParseDeclsContext(t.ctx, text)
	var channels []channel
	var names []string
	for _, d := range decls {
		for i, v := range d.Variables {
			if d.Kind == syntax.Variables && v.Type.Name == "chan" && concerns(v.Name) {
				channels, names = append(channels, channel{d, i}), append(names, v.Name)
			}
		}
	}
	slugs, kindSlug := slugsOf(names), strings.NewReplacer(" chan", "", "chan", "plain", " ", "_")
	return grid(len(channels), 2, func(k, way int) (site, bool) {
		c := channels[k]
		old := c.decl.Variables[c.position].Type
		urgent, broadcast := old.Urgent != (way == 0), old.Broadcast != (way == 1)
		kind := channelType(urgent, broadcast)
		return site{
			slugs[k] + "-" + kindSlug.Replace(kind), channelType(old.Urgent, old.Broadcast) + " " + names[k] + " becomes " + kind,
			document.Edit{{Op: document.SetDeclaration, Template: t.index, Text: retyped(text, c.decl, c.position, kind)}},
		}, t.passings().allow(names[k], capability(old.Urgent, old.Broadcast), capability(urgent, broadcast))
	})
}

// concerns tells the channels to mutate: where a template is named, a global one
// must be used in it.
func (t *target) concerns() func(channel string) bool {
	named := t.options.templates()
	if t.index >= 0 || len(named) == 0 {
		return func(string) bool { return true }
	}
	used := map[string]bool{}
	for _, template := range t.model.Document.Templates {
		for i := 0; slices.Contains(named, template.Name) && i < len(template.Edges); i++ {
			if sync, _ := syntax.ParseSync(template.Edges[i].Sync); sync != nil {
				used[sync.Channel.Root().Text] = true
			}
		}
	}
	return func(channel string) bool { return used[channel] }
}

// retyped gives the ith name of a declaration a type of its own, cutting the
// declaration in up to three.
func retyped(text string, d *syntax.Decl, i int, kind string) string {
	old := d.Variables[i].Type
	cutAfter := func(v *syntax.Variable, next string) string {
		comma := syntax.NextToken(text, v.Last)
		return text[:comma.Start] + "; " + next + " " + strings.TrimPrefix(text[comma.End:], " ")
	}
	if i+1 < len(d.Variables) {
		text = cutAfter(d.Variables[i], channelType(old.Urgent, old.Broadcast))
	}
	if i == 0 {
		return old.Replace(text, kind)
	}
	return cutAfter(d.Variables[i-1], kind)
}
