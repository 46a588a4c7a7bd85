package cdl

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualsExample(t *testing.T) {
	page, err := os.ReadFile("../../../docs/cdl.md")
	if err != nil {
		t.Fatal(err)
	}
	f := mustParse(t, strings.Split(string(page), "```")[1])
	if got := propertyNames(f); got != "Served NoGhost" || len(f.Asserts) != 1 || f.Warnings != nil {
		t.Errorf("properties %q, %d asserts, warnings %v", got, len(f.Asserts), f.Warnings)
	}
}
