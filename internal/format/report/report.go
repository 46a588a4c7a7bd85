// Package report shows a pruning or a score as one HTML page that works offline.
//
// The page is the files of the folder web around one JSON value. That value holds each
// automaton once, and each member as a delta: the result of comparing it with a
// reference, which is the base or else what most members have in common. Mutants in
// memory and files go through the same comparison. The scripts draw only what is on
// the screen, and put a model's text into the page as text nodes, never as markup.
package report

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"muppa/pool"
	"muppa/score"
)

var (
	//go:embed web/page.html
	pageHTML string
	//go:embed web/page.css
	pageCSS string
	//go:embed web/dom.js
	domJS string
	//go:embed web/scene.js
	sceneJS string
	//go:embed web/layers.js
	layersJS string
	//go:embed web/routes.js
	routesJS string
	//go:embed web/drawing.js
	drawingJS string
	//go:embed web/member.js
	memberJS string
	//go:embed web/summary.js
	summaryJS string
	//go:embed web/page.js
	pageJS string
)

// Options steer [HTML].
type Options struct {
	pool.Work                 // for finding witnesses and reading files
	Hurry     <-chan struct{} // once it is closed, the members that are left get no drawing
}

func reasonText(err error) string { return clip(pool.Reason{Err: err}.String()) }

// HeadSize is how much of a file [IsPage] needs.
const HeadSize = 1024

// IsPage reports whether a file that starts with these bytes is a report, of this or an
// earlier release.
func IsPage(head []byte) bool {
	return bytes.HasPrefix(head, []byte("<!DOCTYPE html>")) && bytes.Contains(head, []byte("<title>muppa report</title>"))
}

// HTML returns the page for a pruning, and for its score unless that is nil. If the
// context ends, the page lacks the witnesses that were not found by then.
func HTML(ctx context.Context, pruning *pool.Pruning, scored *score.Result, o Options) ([]byte, error) {
	p := newPage(pruning, scored)
	p.addWitnesses(ctx, pruning, scored, o)
	p.Stopped = reasonText(context.Cause(ctx))
	if err := p.addEdits(ctx, pruning, o); err != nil {
		return nil, err
	}
	// Marshal escapes "<", so no text can end the script element that holds the data.
	data, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	script := strings.Join([]string{domJS, sceneJS, layersJS, routesJS, drawingJS, memberJS, summaryJS, pageJS}, "\n")
	return []byte(strings.NewReplacer("/*style*/", pageCSS, "/*data*/", string(data), "/*script*/", script).Replace(pageHTML)), nil
}
