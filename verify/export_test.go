package verify

import (
	"context"

	"muppa/internal/engine/explore"
	"muppa/ta"
)

// CheckOn answers on one kind of graph alone. Small models never get past the first.
func CheckOn(ctx context.Context, system *ta.System, requirements []Requirement, w explore.Extrapolation) Outcome {
	j := job{ctx, system, requirements, explore.Budget{}, Outcome{Results: make([]Result, len(requirements))}}
	j.try(w, true)
	return j.Outcome
}
