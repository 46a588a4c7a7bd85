package verify

import (
	"slices"
	"sync"

	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A pathList holds the latest paths on which mutants have reached one goal. Where the
// base's run fails for many mutants, the one that is found for the first often serves the rest.
type pathList struct {
	mu     sync.Mutex
	latest []*explore.Path
	added  int
}

const maxPaths = 8

func (l *pathList) add(path *explore.Path) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest = append([]*explore.Path{path}, l.latest[:min(len(l.latest), maxPaths-1)]...)
	l.added++
}

// since returns those that have been added beyond a count, and brings that up to date.
func (l *pathList) since(count *int) []*explore.Path {
	l.mu.Lock()
	defer l.mu.Unlock()
	fresh := l.latest[:min(len(l.latest), l.added-*count)]
	*count = l.added
	return fresh
}

// mayFollow is false if some step of a path is along no edge of the network.
func (q *inquiry) mayFollow(path *explore.Path) bool {
	n := q.sem.Network()
	for i := 1; i < len(path.States); i++ {
		from, to := path.States[i-1][len(n.Variables):], path.States[i][len(n.Variables):]
		for p := range to {
			leads := func(e ta.Edge) bool { return int32(e.Target) == to[p] }
			if from[p] != to[p] && !slices.ContainsFunc(n.Location(ta.ProcessID(p), ta.LocationID(from[p])).Edges, leads) {
				return false
			}
		}
	}
	return true
}
