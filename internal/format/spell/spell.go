// Package spell suggests the name that a user probably meant.
package spell

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the quadratic cost of an edit distance. Nobody types a longer name by hand.
const maxLength = 256

// Nearest returns the candidate that is the fewest edits away from name, ignoring case, and
// reports whether it is close enough to be a typo: at most half of name, rounded down, differs.
// Ties go to the smallest candidate, so the order of candidates does not matter.
func Nearest(name string, candidates []string) (string, bool) {
	if len(name) > maxLength {
		return "", false
	}
	lower := strings.ToLower(name)
	best, fewest := "", utf8.RuneCountInString(name)/2
	for _, c := range candidates {
		if c == "" || c == name || len(c) > maxLength {
			continue
		}
		d := levenshtein.ComputeDistance(lower, strings.ToLower(c))
		if d < fewest || d == fewest && (best == "" || c < best) {
			best, fewest = c, d
		}
	}
	return best, best != ""
}
