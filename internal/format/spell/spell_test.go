package spell

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	long := strings.Repeat("a", 2*maxLength)
	names := []string{"Train", "Gate", "leave", "e2", "e1", "x", long + "b"}
	for typo, want := range map[string]string{
		"Trian": "Train",
		"GATE":  "Gate",
		"leav":  "leave",
		"e3":    "e1",
		"X":     "x",
		"y":     "",
		"queue": "",
		"":      "",
		long:    "",
	} {
		if got, ok := Nearest(typo, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", typo, got, ok, want)
		}
	}
}
